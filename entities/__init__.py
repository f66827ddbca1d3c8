"""The index of names: tagging books with a model, indexing what people and models marked, and answering from that."""
