"""A project's labels: adding, changing, merging and deleting them."""
