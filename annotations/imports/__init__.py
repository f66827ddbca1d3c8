"""Importing answers from files. `reading` and `planning` check them and write nothing; `saving` saves them."""
