"""Reading what a IIIF server sends: Presentation 2 and 3, and the Image API. Nothing here uses the network."""
