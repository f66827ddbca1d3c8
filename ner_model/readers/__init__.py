"""Readers turn words into vectors: a pretrained encoder, or the layers of Foley's thesis."""
