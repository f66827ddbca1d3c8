"""Writing books and their annotations in IIIF's Presentation API, version 3."""
