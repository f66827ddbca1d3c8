"""A project's authority list: the people, places and things that spans are linked to."""
