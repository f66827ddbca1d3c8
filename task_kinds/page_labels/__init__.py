"""Giving each page one label, such as POETRY or PROSE."""
