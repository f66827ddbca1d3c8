"""Choosing a page project's next pages, by a mix of strategies."""
