"""Comparing people's answers to an item, and deciding its gold answer."""
