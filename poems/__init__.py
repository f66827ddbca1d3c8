"""Finding, storing and exporting poems, and grouping their reprints."""
