"""The most that one answer may hold, however it comes in."""

MOST_SPANS = 10_000
LONGEST_COMMENT = 100_000  # in characters; it limits a span's note too
