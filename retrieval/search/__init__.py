"""A collection's index in storage, and searches of it."""
