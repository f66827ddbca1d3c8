"""A span project's model: training it, and its suggestions, draws and likely errors."""
