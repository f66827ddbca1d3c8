"""Parts that several kinds of task use."""
