"""Keeping from annotators whatever would sway their answers, and recording what they have seen."""
