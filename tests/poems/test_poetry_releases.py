import hashlib
import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.storage import default_storage
from django.db import connections

from api_base.refusals import Conflict
from corpus.storage import listing
from poems.models import Poem, PoetryRelease
from poems.releases.actions import build_release
from tests.support.corrected_poems import corrected_anthology
from tests.support.poem_editing import Editor, add_anthology
from tests.support.team import Team, run_jobs
from tests.support.tei import assert_valid, parsed


@pytest.fixture
def book(admin):
    return corrected_anthology(admin)


@pytest.fixture
def route(book):
    return f"collections/{book.collection_id}/releases/"


def released(member, route, name="v1", **fields):
    made = member.post(route, name=name, **fields)
    run_jobs()
    return f"{route}{made['id']}/"


def opened(member, path):
    return zipfile.ZipFile(io.BytesIO(member.download(path + "download/")))


def test_a_release_has_every_format_and_never_changes(admin, book, route):
    path = released(admin, route, licence="CC BY 4.0")
    content = admin.download(path + "download/")
    Editor(admin, book).open(0, 1).do("title", text="Later")
    run_jobs()
    assert admin.download(path + "download/") == content

    (listed,) = admin.get(route)["releases"]
    assert listed["sha256"] == hashlib.sha256(content).hexdigest()
    assert listed["summary"]["corpus"]["counts"] == {"books": 1, "pages": 3, "poems": 4, "works": 4, "checked": 1}
    bundle = opened(admin, path)
    sums = {name: digest for digest, name in map(str.split, bundle.read("SHA256SUMS").decode().splitlines())}
    assert sums == {name: hashlib.sha256(bundle.read(name)).hexdigest() for name in bundle.namelist()[:-1]}
    assert {"poems.xml", "poems.jsonl", "works.csv", "texts/metadata.csv", "texts/anthology-0004.txt"} <= set(sums)
    assert parsed(bundle.read("poems.xml")).findtext(".//licence") == "CC BY 4.0"
    admin.post(route, expect=409, name="V1")


def test_a_releases_tei_is_valid(admin, route, shared_data):
    assert_valid(opened(admin, released(admin, route, description="One.\n\nTwo.", licence="CC0")).read("poems.xml"))


def test_the_card_says_what_was_checked_and_keeps_names_as_text(admin, route):
    path = released(admin, route, name="<b>v1</b>")
    card = opened(admin, path).read("README.md").decode()
    for expected in (
        "| 1 | 3 | 4 | 4 |",
        "Checked by a person: 1 of 4 poems.",
        "| Corrected in part by a person, but not checked | 2 |",
        "| As a model found it | 1 |",
        "| a test | 3 |",
    ):
        assert expected in card
    assert "&lt;b&gt;v1" in admin.get(path + "card/")["html"]


def test_a_release_takes_the_filters_and_refuses_to_be_empty(admin, route):
    preview = admin.get(route + "preview/", checked="yes")
    assert preview["selection"] == "Every poem found in the collection “Books”, if a person has checked it."
    bundle = opened(admin, released(admin, route, filters={"checked": "yes"}))
    assert [json.loads(line)["title"] for line in bundle.open("poems.jsonl")] == ["THE ORCHARD"]
    assert admin.get(route)["releases"][0]["summary"]["corpus"] == preview
    admin.post(route, expect=400, name="v2", filters={"q": "zebra"})
    admin.post(route, expect=400, name="v2", filters={"cheked": "yes"})


def test_people_keep_their_pseudonyms_unless_an_admin_names_them(admin, route):
    researcher = Team(admin).add("r", "researcher")
    first, second = (opened(researcher, released(researcher, route, name)) for name in ("v1", "v2"))
    for name in first.namelist():
        assert b"admin" not in first.read(name)
        assert b"bea" not in first.read(name).replace(b"editor-", b"").replace(b"-", b" ").split()
    people = json.loads(first.read("manifest.json"))["people"]
    assert [name[:7] for name in people] == ["editor-"] * 2
    assert json.loads(second.read("manifest.json"))["people"] == people

    researcher.post(route, expect=403, name="v3", pseudonyms=False)
    named = opened(admin, released(admin, route, "v3", pseudonyms=False))
    assert list(json.loads(named.read("manifest.json"))["people"]) == ["admin", "bea"]


def test_all_its_files_are_of_one_moment_while_others_go_on_editing(admin, book, route):
    def retitle():
        Poem.objects.update(title="Too late")
        connections.close_all()

    def edit_meanwhile(*_):
        with ThreadPoolExecutor(1) as other:
            other.submit(retitle).result()

    made = admin.post(route, name="v1")
    build_release(PoetryRelease.objects.get(), edit_meanwhile)
    bundle = opened(admin, f"{route}{made['id']}/")
    assert Poem.objects.filter(title="Too late").count() == 4
    assert not [name for name in bundle.namelist() if b"Too late" in bundle.read(name)]


def test_a_release_that_is_discarded_while_it_is_written_leaves_no_file(admin, book, route):
    made = admin.post(route, name="v1")
    release = PoetryRelease.objects.get()
    admin.send("delete", f"{route}{made['id']}/")
    build_release(release, lambda *_: None)
    assert admin.get(route)["releases"] == []
    assert listing(f"releases/poems/{book.collection_id}") == ([], [])


def test_a_release_outlives_its_books_until_it_is_withdrawn(admin):
    book = add_anthology()
    collection = book.collection
    route = f"collections/{collection.pk}/releases/"
    path = released(admin, route)
    stored = PoetryRelease.objects.get()
    admin.send("delete", path, expect=409)
    admin.send("delete", f"books/{book.pk}/")
    with pytest.raises(Conflict, match="Withdraw it first"):
        collection.delete()
    assert len(opened(admin, path).read("poems.jsonl").splitlines()) == 4

    admin.post(path + "withdraw/")
    admin.get(path + "download/", expect=410)
    (listed,) = admin.get(route)["releases"]
    assert (listed["sha256"], listed["summary"]) == (stored.sha256, None)
    assert not default_storage.exists(stored.file)
    admin.send("delete", f"collections/{collection.pk}/")
