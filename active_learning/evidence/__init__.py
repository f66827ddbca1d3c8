"""Evidence on suggestions: how each source scores against gold, where they disagree, and what showing them does."""
