import copy
import json

import pytest

from formats.books.files import take_inventory
from formats.errors import FormatError
from formats.iiif.reading.manifests import identifier_for, read_manifest
from formats.iiif.reading.text_annotations import page_of_annotations
from formats.iiif.reading.values import text_of
from formats.metadata import Metadata
from formats.notes import Notes
from formats.remote_images import RemoteImage
from tests.support.iiif import annotation_page, canvas, manifest, transcription

BASE = "https://library.example/iiif/"
IMAGE = {"id": "1.jpg", "type": "Image"}
SERVICE = {"@id": "image/1/", "profile": ["http://iiif.io/api/image/2/level2.json", {"formats": ["png"]}]}
CHOICE = {
    "@type": "oa:Choice",
    "default": {"@id": "day.jpg", "@type": "dctypes:Image", "service": [{"@id": "login"}, SERVICE]},
    "item": ["rdf:nil", {"@id": "x-ray.jpg", "@type": "dctypes:Image"}],
}
LINE = {"motivation": "sc:painting", "resource": {"chars": "An ode"}, "on": "c1#xywh=10,20,60,10"}
VERSION_2 = {
    "@type": "sc:Manifest",
    "label": [{"@value": "Oden", "@language": "de"}, {"@value": "Odes", "@language": "en-GB"}],
    "attribution": "<span>Town Library</span>",
    "license": ["https://rights.example/by"],
    "metadata": [
        {"label": "Verfasser", "value": ["Keats", "Hunt"]},
        {"label": "Date(s):", "value": "[ca. 1820]"},
        {"label": "Language", "value": "eng"},
        {"label": "Shelfmark", "value": "A 1"},
    ],
    "sequences": [
        {
            "canvases": [
                {
                    "@id": "c1",
                    "label": 43,
                    "width": "200",
                    "height": 300.0,
                    "license": "https://rights.example/nc",
                    "images": [{"resource": CHOICE}],
                    "otherContent": [{"@id": "list/1"}, {"resources": [LINE]}],
                }
            ]
        }
    ],
}


@pytest.mark.parametrize(
    ("label", "catalogued", "title"),
    [
        ("BnF, département Réserve, RES-YE-1", "Les Fleurs du mal", "Les Fleurs du mal"),
        ("BnF, département Réserve, RES-YE-1", "", "BnF, département Réserve, RES-YE-1"),
        ("Œuvres, tome 2", "Les Fleurs du mal", "Œuvres, tome 2"),
    ],
)
def test_a_label_that_is_a_shelfmark_gives_way_to_the_title(label, catalogued, title):
    fields = {"Shelfmark": "Bibliothèque nationale de France, département Réserve, RES-YE-1", "Title": catalogued}
    metadata = [{"label": name, "value": value} for name, value in fields.items()]
    assert read_manifest(VERSION_2 | {"label": label, "metadata": metadata}, BASE).metadata.title == title


def test_an_authority_files_number_is_no_part_of_the_authors_name():
    value = "<span>Heine, Heinrich -- (GND: <a href='https://authority.example/118548018'>118548018</a>)</span>"
    read = read_manifest(VERSION_2 | {"metadata": [{"label": "Creator", "value": value}]}, BASE)
    assert read.metadata.creator == "Heine, Heinrich"


@pytest.mark.parametrize("slash", ["/", "\\/"])
def test_someone_who_gives_a_downloaded_manifest_is_asked_for_its_address(tmp_path, slash):
    path = tmp_path / "manifest.json"
    path.write_text(json.dumps(manifest()).replace("/", slash))
    (failure,) = take_inventory([path], tmp_path).failures
    assert "give the manifest's web address" in failure.cause


def test_a_format_or_a_token_in_the_address_does_not_name_the_book():
    assert identifier_for(f"{BASE}chaucer/manifest?format=json&access_token=s3cret") == "chaucer"


def test_a_manifest_of_version_2():
    read = read_manifest(VERSION_2, BASE)
    rights = "https://rights.example/by; https://rights.example/nc"
    assert read.metadata == Metadata("Odes", "Keats; Hunt", 1820, language="en", credit="Town Library", rights=rights)
    (page,) = read.canvases
    assert (page.id, page.printed_number, page.size) == ("c1", "43", (200, 300))
    assert page.image == RemoteImage(BASE + "day.jpg", BASE + "image/1", version=2, level=2)
    assert [(source.urls, source.annotations) for source in page.sources] == [([BASE + "list/1"], [LINE])]
    assert read.notes.notes == ["Further images of a canvas left out: 1", "Metadata fields left out: 1 (Shelfmark)"]


def places(node, path=()):
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from places(child, (*path, key))


@pytest.mark.parametrize("odd", [None, 7, "x\0\ud800", [], [[None]], {}, {"id": {}}, float("inf")], ids=ascii)
def test_a_value_of_the_wrong_type_is_passed_over_or_refused(odd):
    version_3 = manifest(canvas(1, IMAGE, annotations=[annotation_page(transcription("An ode", "1,2,3,4"))]))
    for document in (VERSION_2, version_3):
        for *path, key in places(document):
            changed = node = copy.deepcopy(document)
            for step in path:
                node = node[step]
            node[key] = odd
            try:
                read = read_manifest(changed, BASE)
            except FormatError:
                continue
            (page,) = read.canvases
            texts = [page_of_annotations(source.annotations, (9, 9), Notes()) for source in page.sources]
            stored = [read.digest, vars(read.metadata), page.id, page.label, [each.text for each in texts if each]]
            assert b"\\u0000" not in json.dumps(stored, ensure_ascii=False).encode()


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("<p>One</p><p>Two &amp; <b>thr</b>ee<br>four</p><script>alert(1)</script>", "One Two & three four"),
        ('<a href="https://rights.example/by"><img src="logo.png" onerror="x"></a>', "https://rights.example/by"),
        pytest.param(f'<img src="data:,{"A" * 9000}">Town Library', "Town Library", id="logo"),
        ("Verein <Berlin>", "Verein <Berlin>"),
        ("https://rights.example/?a=1&copy=2", "https://rights.example/?a=1&copy=2"),
        ({"jp": ["一", "二"]}, "一; 二"),
    ],
)
def test_values_become_plain_text(value, text):
    assert text_of(value) == text


@pytest.mark.parametrize(
    ("labels", "numbers"),
    [
        (["Front cover", "xii", "1", "p. 2"], ["", "xii", "1", "2"]),
        (["1", "2", "3"], ["", "", ""]),
        (["0", "1", "2"], ["", "", ""]),
        (["43", "44"], ["43", "44"]),
        (["p. 1", "p. 2"], ["1", "2"]),
        ([f"Page {number}" for number in range(1, 41)], [""] * 40),
    ],
)
def test_labels_that_only_count_the_scans_are_no_printed_numbers(labels, numbers):
    read = read_manifest(manifest(*(canvas(label, IMAGE, label) for label in labels)), BASE)
    assert [page.printed_number for page in read.canvases] == numbers


@pytest.mark.parametrize(
    ("path", "identifier"),
    [
        ("presentation/v2/bsb10109749/manifest", "bsb10109749"),
        ("ark:/12148/bpt6k1526005v/manifest.json", "bpt6k1526005v"),
        ("odes/2/manifest.json", "library.example-odes-2"),
        ("manifest?id=keats%2F1820", "id-keats-1820"),
    ],
)
def test_a_book_is_named_after_its_address(path, identifier):
    assert identifier_for(BASE + path) == identifier


WORDS = [("An", "0,0,20,10"), ("ode", "30,1,30,10"), ("again", "0,20,50,10")]
LINES = [("An ode", "0,0,60,11"), ("again", "0,20,50,10")]


@pytest.mark.parametrize(
    "annotations",
    [
        [transcription(*each) for each in WORDS],
        [transcription(*each) for each in [("An ode again", ""), *LINES, *WORDS]],
        [transcription("An odd one", textGranularity="page")]
        + [transcription(*each, textGranularity="word") for each in WORDS],
        [transcription(*each) for each in WORDS] + [transcription("Fine!", "0,0,9,9", motivation="commenting")],
    ],
    ids=["words", "repeated", "granularities", "comment"],
)
def test_annotations_give_each_word_once_and_in_its_line(annotations):
    page = page_of_annotations(annotations, (100, 100), Notes())
    assert (page.text, page.boxes[1].tolist()) == ("An ode\nagain", [30, 1, 60, 11])


@pytest.mark.parametrize(
    "selector",
    [
        {"value": "xywh=pixel:20,40,60,80"},
        {"value": "xywh=percent:10,10,30,20"},
        {"@type": "oa:Choice", "default": {"value": "xywh=20,40,60,80"}},
        {"value": '<svg><polygon points="20,40 80,45 70,120"/></svg>'},
    ],
)
def test_the_selectors_of_a_box(selector):
    annotation = transcription("ode", target={"source": "c1", "selector": selector})
    assert page_of_annotations([annotation], (200, 400), Notes()).boxes.tolist() == [[20, 40, 80, 120]]


def test_annotations_with_no_boxes_are_plain_text_and_keep_a_refrain():
    page = page_of_annotations([transcription("Nevermore")] * 2, (200, 400), Notes())
    assert (page.text, page.text_offset) == ("Nevermore\nNevermore", 0)
