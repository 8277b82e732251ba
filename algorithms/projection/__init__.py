"""Projections of samples onto a few axes."""
