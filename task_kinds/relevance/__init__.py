"""Grading what searches found."""
