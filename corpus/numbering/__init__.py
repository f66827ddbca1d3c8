"""The numbers that are printed on pages: from the books' files, inferred, or corrected by people."""
