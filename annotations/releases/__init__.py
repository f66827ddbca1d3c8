"""Frozen, citable editions of a project's gold answers."""
