"""The one way to a Gram matrix of genotypes."""

from algorithms.genotypes.gram import count_gram, standardised_gram

__all__ = ["count_gram", "standardised_gram"]
