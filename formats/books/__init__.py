"""Reading books from a mixed set of files.

In the order of the work: `files` finds the files, `folders` joins the folders of one book, `grouping` decides which
files make a book (with `mets_volumes`, `series` and `extra_files`), `pairing` matches its text with its scans (or
`mets_order` does), and `reading` makes the pages. `discovery` does the first steps for commands that need no
database.
"""
