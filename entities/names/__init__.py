"""Reading the stored index of names, and correcting its groups."""
