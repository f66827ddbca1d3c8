"""Planning a batch: which pages, and who gets each. Nothing here writes."""
