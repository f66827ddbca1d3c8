"""What was done in bulk, by whom, and how to take it back."""
