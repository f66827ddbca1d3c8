"""From a heap of files to books.

`files` finds them, `folders` joins the folders of one book, `grouping` says which files make a book,
with the help of `series` and `strays`; `pairing` matches its text and scans, and `reading` makes the pages.
"""
