"""Searching a collection, and pooling the results of rankers for people to judge."""
