"""Turning bytes into text."""

import pytest

from formats.encodings import checked_encoding, text_encoding
from formats.errors import FormatError
from formats.text import read_text

WESTERN = (
    "Brontë|café|£5|naïve|½|§ 3|é|à|Œuvres|“Hi”|it’s|a—b|…|Ça|Où|10°|¿Qué?|Straße|«\xa0Oui\xa0»|Martedì|Skoða|Žižek"
)
SETTINGS = ["{}", "Ode\n  by {}\n", "identifier,title\nb1,{}\n", "{}\tB-PER\nwent\tO\n", "It was dark. " * 40 + "{}"]
RUSSIAN = "Белеет парус одинокой\nВ тумане моря голубом.\n"
POLISH = "Litwo! Ojczyzno moja! ty jesteś jak zdrowie.\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding, name="a.txt"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_western_texts_are_not_taken_for_others(saved, encoding):
    texts = [setting.format(word) for word in WESTERN.split("|") for setting in SETTINGS]
    assert [read_text(saved(text, encoding)) for text in texts] == texts


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8-r"),
        ("Пушкин\tB-PER\nжил\tO\n", "cp1251"),
        ("Σε γνωρίζω από την κόψη του σπαθιού την τρομερή.", "cp1253"),
        ("古池や蛙飛びこむ水の音。吾輩は猫である。", "shift_jis"),
        ("床前明月光，疑是地上霜。举头望明月，低头思故乡。", "gbk"),
    ],
)
def test_other_scripts_are_detected(saved, text, encoding):
    assert read_text(saved(text, encoding)) == text


def test_the_notes_name_every_encoding_but_utf8(saved):
    files = [
        saved(RUSSIAN, "cp1251", "a"),
        saved(RUSSIAN, "utf-8-sig", "b"),
        saved("Ode", "utf-16", "c"),
        saved("Ode", "ascii", "d"),
        saved("", "ascii", "e"),
        saved("", "utf-8-sig", "f"),
    ]
    with text_encoding() as encodings:
        for path in files * 2:
            read_text(path)
    assert encodings.notes(lambda path: path.name) == [
        "Read as windows-1251: a. If “Белеет парус одинокой” looks wrong, name the right encoding",
        "Read as utf-16le: c",
    ]


def test_a_chosen_encoding_holds_within_its_block_and_yields_to_a_byte_order_mark(saved):
    with text_encoding("windows-1250"):
        assert read_text(saved(POLISH, "cp1250")) == POLISH
        assert read_text(saved(POLISH, "utf-8-sig")) == POLISH
    with text_encoding("utf-16-be"):
        assert read_text(saved(POLISH, "utf-16-be")) == POLISH
    assert read_text(saved(POLISH, "utf-8")) == POLISH


def test_a_file_that_is_not_in_the_chosen_encoding_is_refused(saved):
    with text_encoding("utf-8"), pytest.raises(FormatError, match="line 2: it is not in the encoding utf-8"):
        read_text(saved("Ode\nby Brontë", "cp1252"))


@pytest.mark.parametrize("name", ["klingon", "base64", "rot13", "idna", "utf\0"])
def test_only_text_encodings_can_be_chosen(name):
    with pytest.raises(FormatError, match="not a known encoding"):
        checked_encoding(name)
