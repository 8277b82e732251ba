"""Which labels to hide, and how to score the calls."""
