"""A relevance project's queries and runs, and pooling their results for people to judge."""
