"""Agreement, span scoring, alignment and intervals. No Django."""
