"""Making, changing and deleting projects."""
