"""Building the stored index of names, book by book."""
