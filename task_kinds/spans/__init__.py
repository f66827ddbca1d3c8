"""Marking names and regions in a page's text."""

NAME = "span"
