"""Packed genotype calls and what is computed straight from them."""
