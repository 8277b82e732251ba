"""Calls from coordinates."""
