"""The most that one answer may hold, however it comes in."""

MOST_SPANS = 10_000
MOST_RELATIONS = 100  # from one span
LONGEST_ATTRIBUTE = 2000  # in characters
LONGEST_COMMENT = 100_000  # in characters; it limits a span's note too
