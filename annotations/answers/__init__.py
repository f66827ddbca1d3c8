"""Giving annotators their tasks, and saving their drafts and answers."""
