"""Writing poems as TEI P5."""
