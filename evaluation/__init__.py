"""Taggers' runs, and their scores against gold standards."""
