"""Reading books from a mixed set of files.

In the order of the work: `files` finds the files, `folders` joins the folders of one book, `grouping` decides which
files make a book (with `series` and `extra_files`), `pairing` matches its text with its scans, and `reading` makes the
pages. `discovery` does the first steps for commands that need no database.
"""
