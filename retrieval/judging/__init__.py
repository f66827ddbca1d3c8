"""Pooling the results of rankers for judging, and scoring them by the judgments."""
