"""Helping people to correct a page: its lines on the scan, its doubtful words, and mending through a book."""
