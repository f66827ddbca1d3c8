"""Downloading a project's answers as they are now."""
