"""Versions of a page's text, and carrying offsets, lines and word boxes from one version to another."""
