from suggesters import running_text
from suggesters.running_text import paragraphs


def test_lines_and_broken_words_are_joined_and_offsets_lead_back():
    text = " CHAPTER I\r\n \r\n\U0001d504 King Aga-\n  memnon  of\nMycenae "
    heading, body = paragraphs(text)
    assert (heading.text, body.text) == ("CHAPTER I", "\U0001d504 King Agamemnon of Mycenae")
    assert text[slice(*body.place(6, 17))] == "Aga-\n  memnon"
    assert body.place(1, 2) is None


def test_a_long_paragraph_is_cut_between_words(monkeypatch):
    monkeypatch.setattr(running_text, "LONGEST_PARAGRAPH", 5)
    assert [each.text for each in paragraphs("one two three four")] == ["one two", "three four"]
