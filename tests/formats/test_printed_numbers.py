import pytest

from formats.printed_numbers import number_in_label


@pytest.mark.parametrize(
    ("label", "number"),
    [
        ("p. 43", "43"),
        ("p.43", "43"),
        (" Page\u00a043 ", "43"),
        ("43", "43"),
        ("[43]", "43"),
        ("p. [43]", "43"),
        ("xii", "xii"),
        ("Seite XII", "XII"),
        ("S. 12", "12"),
        ("12a", "12a"),
        ("pp. 12-13", "12\u201313"),
        ("f. 3r", "3r"),
        ("fol. 3 verso", "3v"),
        ("f. 3v \u2014 MISSING", "3v"),
        ("f. 3", "f. 3"),
        ("p. 7 (seq. 19)", "7"),
    ],
)
def test_a_label_gives_its_number(label, number):
    assert number_in_label(label) == number


@pytest.mark.parametrize(
    "label",
    ["Front cover", "-", "", "none", "Image 7", "seq. 7", "Page spread 2", "Plate 4", "0007", "0", "c", "mix", "civil"],
)
def test_other_labels_give_none(label):
    assert number_in_label(label) == ""
