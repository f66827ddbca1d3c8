"""A worker finds a package's kinds of job through this module."""

from operations.undoing import finish_undo

__all__ = ["finish_undo"]
