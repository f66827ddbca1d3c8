"""Sources of suggestions: word lists, other people's taggers, and servers. They do not use Django."""
