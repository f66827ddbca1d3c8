"""The poetry finder of a line-roles project: its suggestions, its choice of pages, and its retraining."""
