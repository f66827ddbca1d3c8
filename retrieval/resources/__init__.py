"""The files that some rankers need: lexicons and tagged poems."""
