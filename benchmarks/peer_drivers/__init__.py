"""Drivers that replay the requests of doccano's and Label Studio's own pages, for `benchmarks.peers`."""
