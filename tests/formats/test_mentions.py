import pytest

from formats.mentions import name_in


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Mary\nShel-\nley", "Mary Shelley"),
        ("O\u2019Hara", "O'Hara"),
        ("Lady of the Lake", "Lady of the Lake"),
        ("US", "US"),
        ("王女", "王女"),
        *((phrase, "") for phrase in ["A man", "She", "Here", "I", "1848"]),
    ],
)
def test_a_name_reads_the_same_however_it_was_set(text, name):
    assert name_in(text) == name
