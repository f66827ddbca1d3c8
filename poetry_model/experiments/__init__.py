"""The comparison of Foley §3.2 to §3.4: his `formatting` and `content` models, and their `comparison`."""
