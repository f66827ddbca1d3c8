"""The pool of items that a project may draw, and the queue of those drawn."""
