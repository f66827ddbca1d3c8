"""Grading what searches found."""

NAME = "relevance"
