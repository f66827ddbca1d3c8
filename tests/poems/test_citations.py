import csv
import io
import json
from urllib.parse import unquote

import pytest

from corpus.models import Page
from corpus.text_versions.new_ocr import store_new_ocr
from operations.recording import record
from tests.support.poem_editing import PAGES, ROLES, Editor, add_anthology, find, ocr_fields
from tests.support.team import SpanTeam, Team
from tests.support.tei import parsed


@pytest.fixture
def book(admin):
    book = add_anthology()
    admin.post(f"books/{book.pk}/page-numbers/", first_leaf=1, last_leaf=2, first_number="11")
    return book


def follow(member, address, expect=None):
    _, collection, book, place = address.split("/")
    return member.get(f"collections/{collection}/cited/", expect, book=unquote(book), place=place)


def title_at(member, address):
    cited = follow(member, address)
    return member.get(f"books/{cited['book']}/poems/{cited['poem']}/")["summary"]["title"]


def test_a_poems_address_outlasts_new_numbers_new_bounds_and_new_ocr(admin, book):
    orchard = admin.get(f"books/{book.pk}/poems/2/")
    assert orchard["summary"]["printed_numbers"] == ["11", "12"]
    address = orchard["address"]
    assert address == f"cite/{book.collection_id}/anthology/1.6-2.4"

    find(book, ["tpvpvtpv", *ROLES[1:]])
    assert (follow(admin, address)["poem"], title_at(admin, address)) == (3, "THE ORCHARD")
    Editor(admin, book).open(0, 6).do("move-start", line=7)
    assert follow(admin, address)["poem"] == 3

    sailor = admin.get(f"books/{book.pk}/poems/4/")["address"]
    pages = [*PAGES[:2], ["a speck", "a blot", "a mark", *PAGES[2]], PAGES[3]]
    read = [Page(index=index, **ocr_fields("\n".join(lines))) for index, lines in enumerate(pages)]
    store_new_ocr(book, read, record(book.collection.job_subject, "import", "New OCR", admin.user))
    moved = admin.get(f"books/{book.pk}/poems/{follow(admin, sailor)['poem']}/")
    assert moved["text"].startswith("A sailor")
    assert moved["address"].endswith("/3.4v1-3.5v1")
    assert follow(admin, moved["address"]) == follow(admin, sailor)


def test_a_poem_that_is_gone_or_hidden_leads_to_its_page(admin, book):
    address = admin.get(f"books/{book.pk}/poems/3/")["address"]
    on_its_page = {"book": book.pk, "index": 2, "poem": None}
    assert follow(Team(admin).add("annotator"), address) == on_its_page
    find(book, [*ROLES[:2], "rooooo", ROLES[3]])
    assert follow(admin, address) == on_its_page


def test_an_address_of_nothing_says_what_is_missing(admin, book):
    start = f"cite/{book.collection_id}"
    assert follow(admin, f"{start}/anthology/4")["index"] == 3
    assert "no leaf 9" in follow(admin, f"{start}/anthology/9", 404)["detail"]
    assert "no leaf" in follow(admin, f"{start}/anthology/9999999999", 404)["detail"]
    assert "no book “odes”" in follow(admin, f"{start}/odes/1", 404)["detail"]
    assert "neither a leaf" in follow(admin, f"{start}/anthology/1.2-", 400)["detail"]


def test_exports_of_poems_end_with_the_printed_numbers(admin, book):
    def exported(name):
        return admin.download(f"collections/{book.collection_id}/export/{name}")

    rows = csv.reader(io.StringIO(exported("poems.csv").decode("utf-8-sig")))
    assert [row[-1] for row in rows] == ["printed_numbers", "11", "11 12", "", ""]
    orchard = json.loads(exported("poems.jsonl").splitlines()[1])
    assert [page["printed_number"] for page in orchard["pages"]] == orchard["printed_numbers"] == ["11", "12"]
    tei = parsed(exported("poems.xml"))
    marks = [(mark.get("type"), mark.get("n"), mark.get("subtype")) for mark in tei.xpath("//pb")]
    assert marks[2:4] == [("printed", "12", "leaf-2"), ("leaf", "3", None)]
    assert tei.xpath("//biblScope[@unit='page']/text()") == ["11", "11 to 12"]


def test_exports_of_answers_end_with_the_printed_number(admin, book):
    team = Team(admin)
    team.finish(admin, "POETRY")
    assert {row["leaf"]: row.popitem() for row in team.rows()}[2] == ("printed_number", "12")
    spans = SpanTeam(admin)
    unanswered = map(json.loads, admin.download(spans.path + "export/unanswered.jsonl").splitlines())
    assert {row["leaf"]: row.get("printed_number") for row in unanswered} == {1: "11", 2: "12", 3: None, 4: None}
