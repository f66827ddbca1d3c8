"""Answers from files: `reading` and `planning` check them and write nothing, and `entering` saves them."""
