"""Searching an index, and showing the results."""
