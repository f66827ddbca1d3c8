"""A page project's model, which scores whole pages: training it, testing it, and the labels that it disagrees with."""
