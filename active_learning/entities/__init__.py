"""The entity model of a span project: training, suggestions, draws, doubts and the index of names."""
