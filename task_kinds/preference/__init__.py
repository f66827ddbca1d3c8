"""Saying which of two search results is the better."""

NAME = "preference"
