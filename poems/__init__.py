"""Finding, storing and exporting poems, and telling their reprints."""
