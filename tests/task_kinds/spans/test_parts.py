"""Span projects on the poems of a collection, or on a search's results."""

import io
import json
import zipfile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from active_learning.models import Prediction
from active_learning.tagger.examples import labelled_draws, training_examples
from annotations.core.snapshot import Snapshot
from annotations.models import PagePart
from annotations.people.members import join_project
from annotations.queue.draws import ChosenItem, queue_draws
from corpus.actions import describe_book
from corpus.models import Page
from corpus.text_versions.correcting import correct_lines
from corpus.text_versions.new_ocr import store_new_ocr
from formats.metadata import Metadata
from jobs.models import Job
from operations.recording import record
from poems.models import Poem
from tests.support.poem_editing import Editor, find, ocr_fields
from tests.support.releases import gold_of, opened, release
from tests.support.searching import POEMS, add_poems
from tests.support.team import SpanTeam, Team, add_book, import_answers, run_jobs

PAGES = [
    "Helen, an essay\nTO HELEN\nHelen sailed to Troy\nPoe\nA note on Paris\nSONG\nSing of Hector",
    "12 Homer\nand sing of Priam",
    "Only prose about Helen",
]
ROLES = ["otpaotp", "rv", "o"]
FIRST = ["TO HELEN\nHelen sailed to Troy", "SONG\nSing of Hector"]
SECOND = ["and sing of Priam"]


def unread_book(identifier="poems"):
    book = add_book(identifier, PAGES).books.get(identifier=identifier)
    Job.objects.filter(kind="find_poems").delete()
    return book


@pytest.fixture
def book(database):
    book = unread_book()
    find(book, ROLES)
    return book


def stretches(text, ranges):
    return [text[start:end] for start, end in ranges]


def part_shown(task):
    return stretches(task["page"]["text"], task["part_ranges"])


def to_do(team):
    rows = map(json.loads, team.admin.download(team.path + "export/unanswered.jsonl").splitlines())
    return [stretches(row["text"], row["part_ranges"]) for row in rows]


def first_page(team, member):
    """Gives the member the book's first page, and no other."""
    queue_draws(team.project, [ChosenItem(item=team.project.pool.order_by("page__index")[0].page_id)])
    return team.held_tasks(member)[0]


def span(words, label="PER", text=PAGES[0]):
    start = text.index(words)
    return start, start + len(words), label


def test_the_project_is_on_verse_and_titles_and_says_so(admin, book):
    team = SpanTeam(admin, poems={})
    info = admin.get(team.path)
    assert info["part"] == {"source": "poems", "description": "All the poems, with their titles."}
    assert (info["pages"], list(team.labels)) == (2, ["PER", "LOC", "ORG", "MISC"])
    assert sorted(map(part_shown, team.held_tasks(admin, preload=5))) == [FIRST, SECOND]


def test_filters_choose_among_the_poems_of_a_page_and_are_followed(admin, book):
    by_words = SpanTeam(admin, poems={"q": "Priam", "book": book.pk})
    checked = SpanTeam(admin, poems={"checked": "yes"})
    dated = SpanTeam(admin, poems={"year_from": 1800})
    assert (to_do(by_words), to_do(checked), to_do(dated)) == ([FIRST[1:], SECOND], [], [])
    assert admin.get(by_words.path)["part"]["description"].endswith("with the words “Priam”; in “poems”.")
    Editor(admin, book).open(0, 2).do("check")
    describe_book(book, Metadata(year=1845), overwrite=True)
    assert (to_do(checked), to_do(dated)) == ([FIRST[:1]], [FIRST, SECOND])


def test_a_poem_joins_a_project_on_reprints_when_another_book_prints_it(admin, book):
    team = SpanTeam(admin, poems={"only": "reprinted"})
    add_poems("other", [POEMS["grief"]], collection="Elsewhere")
    assert to_do(team) == []
    ours, theirs = Poem.objects.filter(number=1).order_by("pk")
    admin.post(f"works/{ours.work_id}/join/", work=theirs.work_id)
    run_jobs()
    assert to_do(team) == [FIRST[:1]]


def test_the_pool_follows_the_finder_but_a_page_that_was_given_out_keeps_its_part(admin):
    book = unread_book()
    team = SpanTeam(admin, poems={})
    assert team.held_tasks(admin) == []
    find(book, ROLES)
    task = first_page(team, admin)
    queue_draws(team.project, [ChosenItem()])
    Prediction.objects.create(project=team.project, page=book.pages.get(index=1), spans=[], uncertainty=1)

    find(book, ["ooooooo", "ro", "p"])
    assert to_do(team) == [FIRST, [PAGES[2]]]
    assert not Prediction.objects.exists()
    reply = team.mark(admin, task, span("Hector"))
    assert [part_shown(each) for each in reply["tasks"]] == [[PAGES[2]]]

    find(unread_book("later"), ROLES)
    team.project.refresh_from_db()
    assert (team.project.pool_size, team.project.pool.count(), team.project.drawn_count) == (4, 4, 2)


def test_the_part_follows_its_lines_through_corrections(admin, book):
    team = SpanTeam(admin, poems={})
    task = first_page(team, admin)
    changes = {0: "A much longer essay on Helen", 2: "O Helen sailed to Troy town", 5: "", 6: ""}
    correct_lines(book.pages.get(index=0), 0, changes, admin.user)
    team.mark(admin, task, span("Paris"), expect=400, text_version=0)
    team.mark(admin, task, span("Troy", "LOC"), text_version=0)
    (row,) = team.rows()
    assert stretches(row["text"], row["part_ranges"]) == ["TO HELEN\nO Helen sailed to Troy town"]
    assert team.marked() == {"admin": [("Troy", "LOC")]}


def test_parts_follow_their_words_through_new_ocr_with_other_lines(admin, book):
    team = SpanTeam(admin, poems={})
    first_page(team, admin)
    texts = ["A speck\n" + PAGES[0].replace("sailed to", "sailed\nto"), "A speck\n" + PAGES[1], PAGES[2]]
    pages = [Page(index=index, **ocr_fields(text)) for index, text in enumerate(texts)]
    store_new_ocr(book, pages, record(book.collection.job_subject, "import", "New OCR", admin.user))
    assert to_do(team) == [["TO HELEN\nHelen sailed\nto Troy", FIRST[1]], SECOND]


def test_no_answer_or_gold_may_have_a_span_outside_the_part(admin, book):
    team = SpanTeam(admin, poems={})
    task = first_page(team, admin)
    refusal = team.mark(admin, task, span("Paris"), expect=400)
    assert "“Paris” reaches outside" in refusal["detail"]
    team.mark(admin, task, span("Troy\nPoe\nA note on Paris\nSONG"), expect=400)
    team.mark(admin, task, span("Hector"))
    start, end, _ = span("Poe")
    team.decide(task, spans=[{"start": start, "end": end, "label": team.labels["PER"]}], expect=400)
    assert part_shown(team.case(task)) == FIRST


def test_suggestions_and_training_keep_to_the_part(admin, book):
    find(unread_book("again"), ROLES)
    team = SpanTeam(admin, poems={})
    for page in team.project.pool.filter(page__index=0):
        queue_draws(team.project, [ChosenItem(item=page.page_id)])
    start = PAGES[0].index("Helen sailed")
    (following,) = team.mark(admin, team.held_tasks(admin)[0], (start, start + 5, "PER"))["tasks"]
    suggested = admin.get(f"{team.path}tasks/{following['id']}/suggestions/")["spans"]
    assert start in [each["start"] for each in suggested]
    assert 0 not in [each["start"] for each in suggested]
    (example,) = training_examples(Snapshot.of(team.project), labelled_draws(team.project)).values()
    assert " ".join(example.words) == "TO HELEN \n Helen sailed to Troy \n SONG \n Sing of Hector"
    assert [example.char_span(each).start for each in example.entities] == [start]


def test_agreement_exports_and_releases_leave_out_what_was_dimmed(admin, book):
    team = SpanTeam(admin, poems={}, overlap_share=1)
    ann = team.add("ann")
    task = first_page(team, admin)
    team.mark(admin, task, span("Hector"), span("Troy", "LOC"))
    team.mark(ann, team.held_tasks(ann)[0], span("Hector"))
    assert team.report("agreement")["overall"]["scores"]["observed"]["value"] == pytest.approx(9 / 10)
    start, end, _ = span("Hector")
    team.decide(task, spans=[{"start": start, "end": end, "label": team.labels["PER"]}])

    export = zipfile.ZipFile(io.BytesIO(admin.download(team.path + "export/conll.zip")))
    assert "cut down to the part" in export.read("NOTES.txt").decode()
    bundle = opened(team, release(team, "v1", formats=["conll"]))
    (gold,) = gold_of(bundle)
    for conll in (export.read("ann/poems.conll"), bundle.read(f"conll/{gold['split']}.conll")):
        rows = [line.split() for line in conll.decode().splitlines() if line and not line.startswith(("#", "-DOC"))]
        assert [row[0] for row in rows] == " ".join(FIRST).split()
        assert rows[-1] == ["Hector", "B-PER"]
    assert stretches(gold["text"], gold["part_ranges"]) == FIRST
    assert "The rest of the page was not checked" in bundle.read("README.md").decode()
    assert json.loads(bundle.read("manifest.json"))["part"]["source"] == "poems"


@pytest.mark.parametrize("name", ["spans.jsonl", "label-studio.json", "brat.zip"])
def test_an_export_goes_back_on_its_page_only_where_its_part_is_all_that_is_asked(admin, book, name):
    team = SpanTeam(admin, poems={})
    team.mark(admin, first_page(team, admin), span("Hector"))
    exported = admin.download(f"{team.path}export/{name}")
    on_poems = SpanTeam(admin, poems={})
    on_pages = SpanTeam(admin)
    for other, text in ((on_poems, PAGES[0]), (on_pages, "\n\n".join(FIRST))):
        import_answers(other, {name: exported})
        assert [row["text"] for row in other.rows()] == [text]
        assert other.marked() == {"admin": [("Hector", "PER")]}


def test_an_import_of_whole_pages_is_kept_to_the_part(admin, book):
    team = SpanTeam(admin, poems={})
    spans = [dict(zip(("start", "end", "label"), span(name), strict=True)) for name in ("Paris", "Hector")]
    rows = [{"text": PAGES[0], "spans": spans}, {"text": PAGES[2], "spans": []}, {"text": "New text", "spans": []}]
    report = import_answers(team, {"ann.jsonl": "\n".join(json.dumps(row | {"annotator": "ann"}) for row in rows)})
    assert "outside the project's part of their pages: 1" in json.dumps(report)
    assert "not on their pages: 1" in json.dumps(report)
    assert team.marked() == {"ann": [("Hector", "PER")]}
    assert [(row["text"], "part_ranges" in row) for row in team.rows()] == [(PAGES[0], True), ("New text", False)]


def test_a_searchs_results_are_fixed_and_outlast_taking_the_collection_back(admin):
    collection = add_poems("first", [POEMS["ferry"], POEMS["sailor"], POEMS["grief"]])
    team = SpanTeam(admin, search={"q": "sorrow", "ranker": "bm25", "results": 1})
    description = admin.get(team.path)["part"]["description"]
    assert "“sorrow”" in description
    assert description.endswith(": 1 poem.")
    add_poems("second", ["Sorrow, sorrow, sorrow"])
    admin.patch(team.path, collections=[])
    assert to_do(team) == []
    admin.patch(team.path, collections=[collection.pk])
    assert to_do(team) == [[POEMS["grief"]]]
    admin.send("delete", team.path)
    assert not PagePart.objects.exists()


def test_results_that_are_pages_are_taken_whole(admin, book):
    admin.get(f"collections/{book.collection_id}/search/rankers/", unit="pages")
    run_jobs()
    team = SpanTeam(admin, search={"q": "Priam", "ranker": "bm25", "unit": "pages"})
    (task,) = team.held_tasks(admin, preload=5)
    assert (task["page"]["text"], task["part_ranges"], "POETRY" in team.labels) == (PAGES[1], None, True)


def test_a_part_that_makes_no_sense_is_refused(admin):
    ours = add_poems("first", [POEMS["ferry"]])
    elsewhere = add_poems("other", [POEMS["grief"]], collection="Elsewhere")
    refused = {
        "takes no poems": {"poems": {}, "template": "relevance"},
        "only one of": {"poems": {}, "search": {"q": "sea"}},
        "Choose the collections": {"poems": {}, "collections": []},
        "not in the project's collections": {"poems": {"book": elsewhere.books.get().pk}},
        "poems.autor": {"poems": {"autor": "Poe"}},
        "the one collection": {"search": {"q": "sea"}, "collections": [ours.pk, elsewhere.pk]},
        "finds nothing": {"search": {"q": "zebra"}},
        "1000": {"search": {"q": "sea", "results": 1001}},
    }
    for cause, fields in refused.items():
        body = {"name": "Part", "template": "spans", "collections": [ours.pk]} | fields
        assert cause in str(admin.post("projects/", 400, **body).values())
    assert admin.get("projects/") == []


def test_exports_are_refused_to_someone_from_whom_the_poems_are_hidden(admin, book):
    team = SpanTeam(admin, poems={})
    rita = team.add("rita", "researcher")
    assert b"part_ranges" in rita.download(team.path + "export/unanswered.jsonl")
    join_project(Team(admin).project, rita.user, "annotator")
    rita.get(team.path + "export/unanswered.jsonl", 403)


def test_a_project_on_whole_pages_never_asks_for_parts(admin, book):
    team = SpanTeam(admin)
    task = team.held_tasks(admin)[0]
    with CaptureQueriesContext(connection) as queries:
        team.mark(admin, task, (0, 2, "PER"))
    assert queries
    assert not [query for query in queries if "pagepart" in query["sql"]]
    assert "part_ranges" not in team.rows()[0]
