"""Writing the chosen poems of a collection as TEI, as plain texts, or as a table."""
