"""METS, in which a library lists a book's pages, their files, and its catalogue record."""
