"""The poetry corpus: finding a book's poems, clustering reprints, browsing and export."""
