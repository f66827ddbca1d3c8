"""Writing poems as TEI P5, and the markup that annotated texts share with them."""
