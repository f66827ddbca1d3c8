import csv
import io
import json
import zipfile

import pytest
from django.core.management import CommandError, call_command

from corpus.actions import collection_named
from corpus.text_versions.correcting import correct_lines
from poems.export.corpus import PoetryCorpus
from poems.export.line_offsets import line_offsets
from poems.filters import PoemFilter
from tests.support.corrected_poems import corrected_anthology
from tests.support.poem_editing import Editor, add_anthology, find
from tests.support.team import add_book, run_jobs
from tests.support.tei import assert_valid, parsed, verse_of


def exported(member, book, name):
    return member.download(f"collections/{book.collection_id}/export/{name}")


def poems_in(content):
    return parsed(content).xpath("//div[@type='poem']")


def table(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.parametrize(
    ("printed", "text", "rests"),
    [
        (["Ah me", "Ah me", "Ah me"], "Ah me\n\nAh me\nAh me", ["Ah me\nAh me", "Ah me"]),
        (["the sea 10", "15 I rose"], "the sea\nI rose", ["I rose"]),
        (["in the morn-", "ing", "I. In"], "in the morning\n\nIn", ["ing\n\nIn", "In"]),
        (["far and  away 5", "[again", "So"], "far and away again\nSo", ["again\nSo", "So"]),
        (["All", "", ""], "All", ["", ""]),
    ],
)
def test_printed_lines_are_found_in_the_cleaned_text(printed, text, rests):
    assert [text[offset:] for offset in line_offsets(printed, text)] == [text, *rests]


def test_pages_turn_within_lines_and_words_and_name_their_scans(admin):
    pages = ["SONG\nThe lark is up to meet the", "2\nsun,\nThe bee is on the wing this morn-", "3\ning."]
    book = add_book("1 song", pages).books.get()
    find(book, ["tp", "rwv", "rw"])
    book.pages.filter(index=0).update(scan="scans/a.png")
    (poem,) = poems_in(exported(admin, book, "poems.xml"))
    assert verse_of(poem) == "[1]The lark is up to meet the [2]sun,\nThe bee is on the wing this morn[3]ing."
    first = book.pages.get(index=0)
    assert poem.xpath(".//pb/@facs") == [f"http://testserver/api/pages/{first.pk}/image.jpg?size=full"]

    book.archive_id = "song00"
    book.save()
    (poem,) = poems_in(exported(admin, book, "poems.xml"))
    assert poem.xpath(".//pb/@facs")[2].endswith("/download/song00/page/n2.jpg")


def test_the_tei_says_who_did_what(admin):
    content = exported(admin, corrected_anthology(admin), "poems.xml")
    ferry, orchard, sailor, evening = poems_in(content)

    def credits(poem):
        return [(each.findtext("name"), each.find("resp").get("key")) for each in poem.iter("respStmt")]

    assert (ferry.findtext("head"), ferry.find("head").get("resp")) == ("The Ferryman", "#person-admin")
    assert credits(ferry) == [("admin", "title")]
    assert credits(orchard) == [("admin", "check")]
    assert credits(sailor) == [("bea", "text")]
    assert credits(evening) == []
    assert sailor.xpath(".//l[@resp='#person-bea']/text()") == ["His ship was bold, his heart was brave."]
    assert parsed(content).xpath("//titleStmt//name[@type='person']/text()") == ["admin", "bea"]


def test_the_tei_credits_a_line_that_a_person_added(admin):
    book = add_anthology()
    correct_lines(book.pages.get(index=2), 0, {2: "His ship was bold, /// His heart was brave."}, admin.user)
    run_jobs()
    credited = parsed(exported(admin, book, "poems.xml")).xpath("//l[@resp='#person-admin']/text()")
    assert credited == ["His ship was bold,", "His heart was brave."]


def test_the_tei_of_a_corrected_book_is_valid(admin, shared_data):
    assert_valid(exported(admin, corrected_anthology(admin), "poems.xml"))


def test_ids_outlast_a_split_and_a_new_title(admin):
    book = add_anthology()
    before = parsed(exported(admin, book, "poems.xml")).xpath("//div/@xml:id")
    Editor(admin, book).open(0, 1).do("title", text="Another").roles({3: "poem-start"})
    after = parsed(exported(admin, book, "poems.xml")).xpath("//div/@xml:id")
    assert after == [before[0], "poem-anthology-1-3", *before[1:]]


def test_every_format_has_the_same_poems_under_the_filters(admin):
    book = corrected_anthology(admin)
    rows = [json.loads(line) for line in exported(admin, book, "poems.jsonl?checked=no").splitlines()]
    assert [(row["number"], row["corrected_by"]) for row in rows] == [(1, ["admin"]), (3, ["bea"]), (4, [])]
    works = [str(row["work"]) for row in rows]
    texts = [row["text"] for row in rows]

    poems = poems_in(exported(admin, book, "poems.xml?checked=no"))
    assert [verse_of(poem, page_mark="") for poem in poems] == texts
    assert [poem.findtext(".//idno[@type='work']") for poem in poems] == works
    assert [row["work"] for row in table(exported(admin, book, "poems.csv?checked=no"))] == works
    assert {row["work"] for row in table(exported(admin, book, "works.csv?checked=no"))} == set(works)
    bundle = zipfile.ZipFile(io.BytesIO(exported(admin, book, "poems.zip?checked=no")))
    files = [row["file"] for row in table(bundle.read("metadata.csv"))]
    assert [bundle.read(name).decode() for name in files] == [f"{text}\n" for text in texts]
    assert bundle.namelist() == [*files, "metadata.csv"]


def test_every_filter_can_be_put_in_words(database):
    collection = collection_named("Books")
    for name, field in PoemFilter().fields.items():
        for value in getattr(field, "choices", [1]):
            assert ", if " in PoetryCorpus(collection, {name: value}, "/").selection()


def test_the_command_takes_the_filters_and_writes_a_folder(admin, tmp_path):
    for identifier in ("=../Odes", "=../odes"):
        find(add_book(identifier, ["ODE\nOne line\nAnd one more"]).books.get(identifier=identifier), ["tpv"])
    corrected_anthology(admin)
    call_command("export_poems", "books", "--out", tmp_path / "texts", "--words", '"one more"')
    files = [row["file"] for row in table((tmp_path / "texts/metadata.csv").read_bytes())]
    assert len({name.casefold() for name in files}) == len(list((tmp_path / "texts").glob("*.txt"))) == 2

    flags = ["--book", "ANTHOLOGY", "--checked", "yes", "--site", "https://example.org/"]
    call_command("export_poems", "books", "--out", tmp_path / "poems.xml", *flags)
    assert [poem.findtext("head") for poem in poems_in((tmp_path / "poems.xml").read_bytes())] == ["THE ORCHARD"]
    call_command("export_poems", "books", "--out", tmp_path / "none.xml", "--year-from", "1900")
    assert poems_in((tmp_path / "none.xml").read_bytes()) == []
    call_command("export_poems", "books", "--out", tmp_path / "works.csv", "--works", "--checked", "yes")
    assert [row["title"] for row in table((tmp_path / "works.csv").read_bytes())] == ["THE ORCHARD"]


@pytest.mark.parametrize(
    ("out", "flags", "message"),
    [
        ("poems.doc", [], "must end in .xml"),
        (".", [], "not empty"),
        ("poems.xml", ["--works"], "must end in .jsonl or .csv"),
        ("poems.xml", ["--book", "other"], "no book with the identifier 'other'"),
        ("poems.xml", ["--min-ocr-quality", "80"], "--min-ocr-quality: Give a number from 0 to 1"),
        ("poems.xml", ["--site", "example.org"], "must be an address"),
    ],
)
def test_a_refused_command_leaves_the_old_file(database, tmp_path, out, flags, message):
    add_anthology()
    (tmp_path / "poems.xml").write_text("old")
    with pytest.raises(CommandError, match=message):
        call_command("export_poems", "books", "--out", tmp_path / out, *flags)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
