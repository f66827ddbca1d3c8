"""Books as IIIF manifests with their poems and settled spans: on the site, and in a release."""

import io
import json
import re
from urllib.parse import unquote

import pytest
from jsonschema import Draft7Validator
from PIL import Image

from annotations.models import Feedback
from corpus.models import Book, Page
from corpus.text_versions.correcting import correct_lines
from formats.annotated.files import read_documents
from formats.annotated.reading import Reading
from tests.support import files
from tests.support.details import HELEN_URI, DetailTeam
from tests.support.linking import LinkTeam
from tests.support.poem_editing import add_anthology
from tests.support.releases import opened, release
from tests.support.routes import whole
from tests.support.team import SpanTeam, Team, add_book, import_answers, run_import, run_jobs

ADDRESS = "https://example.org/odes/v1"
LIBRARY = "https://library.example.org/iiif"


def fetch(member, address, expect=200):
    response = member.client.get(address if address.startswith("http") else f"/api/{address}")
    assert response.status_code == expect, response.content
    return json.loads(response.content)


def manifest_of(team, member=None, query=""):
    return fetch(member or team.admin, f"{team.path}iiif/books/{Book.objects.earliest('pk').pk}/manifest.json{query}")


def spans_on(member, canvas):
    return fetch(member, canvas["annotations"][1]["id"])["items"]


def caption(annotation):
    return annotation["body"][0]["value"].removeprefix("<span>").removesuffix("</span>")


def boxes(annotation):
    _, outline = annotation["target"][0]["selector"]
    return [tuple(map(int, box)) for box in re.findall(r"M(\d+),(\d+) h(\d+) v(\d+)", outline["value"])]


def size_of(jpeg):
    return Image.open(io.BytesIO(jpeg)).size


def task_on(team, member, index):
    return next(task for task in team.held_tasks(member, preload=5) if task["page"]["index"] == index)


@pytest.fixture
def anthology(admin):
    """Its second page is from a library, and has a name that runs over two lines."""
    book = add_anthology()
    Book.objects.update(title="Odes", credit="Lent by <A & B>", rights="https://creativecommons.org/licenses/by/4.0/")
    image = {"url": "", "service": f"{LIBRARY}/2", "version": 2, "level": 1}
    book.pages.filter(index=1).update(printed_number="xii", canvas=f"{LIBRARY}/canvas/2", remote_image=image)
    team = SpanTeam(admin)
    second = task_on(team, admin, 1)
    start = second["page"]["text"].index("there\nTo")
    team.mark(admin, second, (start, start + 8, "PER"))
    team.mark(admin, task_on(team, admin, 0), (4, 9, "LOC"))
    return team


def test_a_manifest_has_the_pages_their_text_and_the_poems(anthology):
    manifest = manifest_of(anthology)
    first, second, *_ = manifest["items"]
    assert [canvas["label"]["none"] for canvas in manifest["items"]] == [["leaf 1"], ["p. xii"], ["leaf 3"], ["leaf 4"]]
    assert (second["id"], second["width"], second["height"]) == (f"{LIBRARY}/canvas/2", files.WIDTH, files.HEIGHT)
    assert manifest["rights"] == "http://creativecommons.org/licenses/by/4.0/"
    assert manifest["requiredStatement"]["value"]["none"] == ["<span>Lent by &lt;A &amp; B&gt;</span>"]
    image = anthology.admin.client.get(first["items"][0]["items"][0]["body"]["id"])
    assert size_of(b"".join(image.streaming_content)) == (first["width"], first["height"])

    title, *lines = fetch(anthology.admin, first["annotations"][0]["id"])["items"]
    assert (title["body"]["value"], title["target"]["selector"][0]["value"]) == ("THE FERRY", "xywh=100,100,90,30")
    assert len(lines) == 7
    ferry, orchard, *_ = manifest["structures"]
    assert (ferry["label"], orchard["label"]) == ({"none": ["THE FERRY"]}, {"none": ["THE ORCHARD"]})
    boxes_of_orchard = [first["id"] + "#xywh=100,300,370,110", second["id"] + "#xywh=100,140,340,150"]
    assert [each["id"] for each in orchard["items"]] == boxes_of_orchard


def test_rights_with_no_standard_address_are_in_the_required_statement(anthology):
    Book.objects.update(credit="", rights="For study only")
    manifest = manifest_of(anthology)
    assert "rights" not in manifest
    assert manifest["requiredStatement"]["value"]["none"] == ["For study only"]


def test_a_span_has_a_box_on_each_line_and_follows_a_correction(anthology):
    canvas = manifest_of(anthology)["items"][1]
    [span] = spans_on(anthology.admin, canvas)
    assert (caption(span), span["body"][1]["value"], span["target"][0]["source"]) == ("there To", "PER", canvas["id"])
    assert boxes(span) == [(330, 140, 50, 30), (100, 180, 20, 30)]
    assert span["target"][0]["selector"][0]["value"] == "xywh=100,140,280,70"

    correct_lines(Page.objects.get(index=1), 0, {1: "A <b> robin lingers there"}, anthology.admin.user)
    [moved] = spans_on(anthology.admin, canvas)
    text = moved["target"][1]["source"]["value"]
    quote, position = moved["target"][1]["selector"]
    assert "A <b> robin" in text
    assert quote["exact"] == text[position["start"] : position["end"]] == "there\nTo"
    assert boxes(moved) == boxes(span)


def test_links_lead_to_the_entities_and_words_stay_text(admin):
    team = DetailTeam(admin, ["Helen , child of <i>a , left Troy ."])
    team.save(admin)
    helen, leda = spans_on(admin, manifest_of(team)["items"][0])
    assert caption(helen) == f'Helen → <a href="{HELEN_URI}">Helen of Troy</a>'
    assert caption(leda) == "&lt;i&gt;a → Leda"
    assert (helen["body"][2]["source"], leda["body"][2]["source"][-14:]) == (HELEN_URI, "/entities#leda")


def test_only_settled_spans_are_shown(admin):
    team = LinkTeam(admin, ["Helen met Paris."])
    task = team.tasks(team.ann)[0]
    team.link(team.ann, task, {"Helen": None})
    team.link(team.bob, team.tasks(team.bob)[0], {"Paris": None})
    [canvas] = manifest_of(team)["items"]
    assert spans_on(admin, canvas) == []
    team.decide(task, spans=team.spans(task, {"Paris": None}))
    assert [caption(span) for span in spans_on(admin, canvas)] == ["Paris"]


def test_an_admin_who_may_still_answer_a_page_sees_its_spans_only_by_asking(admin):
    team = LinkTeam(admin, ["Helen met Paris."])
    team.link(team.ann, team.tasks(team.ann)[0], {"Helen": None})
    [listed] = admin.get(team.path + "iiif/books/")["books"]
    assert (listed["answered"], listed["hidden"]) == (1, 1)
    assert len(manifest_of(team, query="?blind=true")["items"][0]["annotations"]) == 1
    [canvas] = manifest_of(team)["items"]
    fetch(admin, canvas["annotations"][1]["id"] + "?blind=true", expect=409)
    assert not Feedback.objects.exists()
    assert len(spans_on(admin, canvas)) == 1
    assert Feedback.objects.get().user == admin.user


def test_a_project_gives_no_book_or_page_of_another_collection(anthology):
    other = add_book("other", ["Private"], collection="Other").books.get()
    fetch(anthology.admin, f"{anthology.path}iiif/books/{other.pk}/manifest.json", expect=404)
    fetch(anthology.admin, f"{anthology.path}iiif/pages/{other.pages.get().pk}/spans.json", expect=404)


def test_poems_stay_hidden_from_those_who_label_pages(anthology):
    path = release(anthology, "v1", formats=["iiif"], iiif_address=ADDRESS)
    researcher = anthology.add("rae", "researcher")
    assert "structures" in manifest_of(anthology, researcher)
    Team(anthology.admin).project.memberships.create(user=researcher.user, role="annotator")
    assert "structures" not in manifest_of(anthology, researcher)
    assert "structures" not in fetch(researcher, f"books/{Book.objects.get().pk}/iiif/manifest.json")
    assert "IIIF files would show them" in researcher.get(path + "download/", expect=403)["detail"]


def test_a_release_has_its_gold_pages_as_they_were_and_every_file_that_they_name(anthology, tmp_path):
    made = anthology.admin.post(anthology.path + "releases/", name="v1", formats=["iiif"], iiif_address=ADDRESS + "/")
    correct_lines(Page.objects.get(index=0), 0, {0: "A LATER TITLE"}, anthology.admin.user)
    run_jobs()
    bundle = opened(anthology, f"{anthology.path}releases/{made['id']}/")

    def served(address):
        return bundle.read(unquote(address.removeprefix(ADDRESS + "/")))

    [listed] = json.loads(served(f"{ADDRESS}/iiif/collection.json"))["items"]
    manifest = json.loads(served(listed["id"]))
    drawn, from_library = manifest["items"]
    assert size_of(served(drawn["items"][0]["items"][0]["body"]["id"])) == (drawn["width"], drawn["height"])
    service = {"id": f"{LIBRARY}/2", "type": "ImageService2", "profile": "level1"}
    assert from_library["items"][0]["items"][0]["body"]["service"] == [service]
    assert [len(poem["items"]) for poem in manifest["structures"]] == [1, 2]
    text, spans = (served(page["id"]) for page in drawn["annotations"])
    assert json.loads(text)["items"][0]["body"]["value"] == "THE FERRY"
    assert [(caption(span), boxes(span)) for span in json.loads(spans)["items"]] == [("FERRY", [(140, 100, 50, 30)])]
    assert "iiif/collection.json in a viewer" in bundle.read("README.md").decode()

    [document] = read_documents(files.write(tmp_path, {"spans.json": spans}) / "spans.json", Reading())
    assert [(document.text[span.start : span.end], span.label) for span in document.spans] == [("FERRY", "LOC")]


@pytest.mark.parametrize(
    ("scan", "on_the_site", "released"),
    [((2000, 3000), (2000, 3000), (1067, 1600)), ((200, 300), (800, 1200), (200, 300))],
)
def test_a_canvas_has_the_size_of_its_image_and_boxes_are_scaled_to_it(admin, tmp_path, scan, on_the_site, released):
    run_import(files.write(tmp_path / "odes", {"1.hocr": files.hocr("To Helen"), "1.png": files.image(size=scan)}))
    team = SpanTeam(admin)
    team.mark(admin, task_on(team, admin, 0), (3, 8, "PER"))
    bundle = opened(team, release(team, "v1", formats=["iiif"], iiif_address=ADDRESS, images="screen"))

    def from_the_site(address):
        return whole(admin.client.get(address))

    def from_the_release(address):
        return bundle.read(address.removeprefix(ADDRESS + "/"))

    in_release = json.loads(bundle.read("iiif/odes/manifest.json"))
    for manifest, get, size in [
        (manifest_of(team), from_the_site, on_the_site),
        (in_release, from_the_release, released),
    ]:
        [canvas] = manifest["items"]
        assert size_of(get(canvas["items"][0]["items"][0]["body"]["id"])) == (canvas["width"], canvas["height"]) == size
        [span] = json.loads(get(canvas["annotations"][1]["id"]))["items"]
        scale = size[0] / files.WIDTH
        assert boxes(span)[0] == pytest.approx([130 * scale, 100 * scale, 50 * scale, 30 * scale], abs=1)


@pytest.mark.parametrize(
    "address", ["", "example.org/odes", "ftp://example.org/a", f"{ADDRESS}?a=1", "http://a:b@c.org"]
)
def test_a_release_needs_the_address_of_a_folder(admin, address):
    team = DetailTeam(admin)
    team.save(admin)
    refusal = admin.post(team.path + "releases/", 400, name="v1", formats=["iiif"], iiif_address=address)
    assert re.search("address|URL", json.dumps(refusal))
    assert not team.project.releases.exists()


def test_web_annotations_leave_one_project_and_come_into_another(anthology):
    exported = anthology.admin.download(anthology.path + "export/web-annotation.zip")
    other = SpanTeam(anthology.admin)
    import_answers(other, {"export.zip": exported})
    assert list(other.marked().values()) == [[("FERRY", "LOC"), ("there\nTo", "PER")]]
    assert Page.objects.count() == 4


def test_every_file_is_valid_against_the_standards_schema(anthology, shared_data):
    schema = json.loads((shared_data / "schemas/iiif_3_0.json").read_text())
    validator = Draft7Validator(schema, format_checker=Draft7Validator.FORMAT_CHECKER)
    add_book("linked", ["Helen , child of Leda , left Troy ."], collection="Linked")
    linked = Book.objects.get(identifier="linked")
    team = DetailTeam(anthology.admin, texts=(), collections=[linked.collection_id])
    team.save(team.admin)
    manifests = [manifest_of(anthology), fetch(team.admin, f"{team.path}iiif/books/{linked.pk}/manifest.json")]
    canvases = [canvas for manifest in manifests for canvas in manifest["items"]]
    pages = [fetch(team.admin, page["id"]) for canvas in canvases for page in canvas["annotations"]]
    bundle = opened(anthology, release(anthology, "v1", formats=["iiif"], iiif_address=ADDRESS))
    released = [json.loads(bundle.read(name)) for name in bundle.namelist() if re.fullmatch(r"iiif/.*\.json", name)]
    assert (len(pages), len(released)) == (8, 6)
    for resource in [*manifests, *pages, *released]:
        validator.validate(resource)
