"""The poetry corpus: finding poems and their reprints, searching them, and judging the searches."""
