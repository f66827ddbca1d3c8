"""IIIF: reading what a library sends, and writing books for a viewer."""
