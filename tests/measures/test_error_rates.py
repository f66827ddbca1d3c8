from hypothesis import given
from hypothesis import strategies as st

from measures.error_rates import TranscribedPage, aligned_characters, count_errors, error_rates


def test_rates_are_shares_of_the_persons_text_or_of_the_mean_of_two():
    pages = [
        TranscribedPage("odes", "the rnoon", {"anna": "the moon", "ben": "the moons!"}),
        TranscribedPage("odes", "ab", {"anna": "ab"}),
    ]
    rates = {(row.against_ocr, *row.people): row for row in error_rates(pages)}
    assert rates[False, "anna", "ben"].character_rate.value == 2 / 9
    assert rates[False,].word_rate.value == 1 / 2
    assert (rates[True, "anna"].pages, rates[True, "anna"].character_rate.value) == (2, 2 / 10)
    assert (rates[True,].pages, rates[True,].character_rate.value) == (2, 6 / 20)


def test_spacing_and_the_form_of_accents_are_no_errors():
    assert count_errors("caf\u00e9 noir", " cafe\u0301\n\n noir").character_edits == 0


def test_an_empty_transcription_has_no_rate():
    everyone, _ = error_rates([TranscribedPage("odes", "~~", {"anna": ""})])
    assert everyone.character_rate.value is None


@given(st.lists(st.text("ab c", max_size=8), min_size=2, max_size=4))
def test_an_alignment_has_each_character_of_each_reading_once(lines):
    places = list(aligned_characters(lines).elements())
    for reading, line in enumerate(lines):
        assert sorted("".join(place[reading] for place in places)) == sorted(line)
