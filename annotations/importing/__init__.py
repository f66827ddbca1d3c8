"""Annotation files into a project: `reading` and `planning` check them and write nothing, and `entering` saves."""
