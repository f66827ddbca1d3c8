"""Books that stay at a library, behind its IIIF server: importing them, and fetching their images."""
