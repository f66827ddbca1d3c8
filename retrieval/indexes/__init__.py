"""A collection's search indexes in storage, and keeping them up to date."""
