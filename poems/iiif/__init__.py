"""Books as IIIF manifests, with their text and their poems."""
