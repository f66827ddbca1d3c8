import json

import pytest
from rest_framework.test import APIClient

from corpus.models import Book, Page
from task_kinds.spans.exports import SPAN_EXPORTS
from tests.support import files
from tests.support.site import PASSWORD
from tests.support.team import Member, SpanTeam, Team, import_answers

FIRST = "Mr.\tB-PER\nKeats\tI-PER\nran\tO\n"
SECOND = "Mr.\tO\nKeats\tB-PER\nran\tO\n"


@pytest.fixture
def team(admin):
    return SpanTeam(admin, collections=[])


def doccano(text, *spans):
    keys = ("start_offset", "end_offset", "label", "user")
    return json.dumps({"text": text, "annotations": [dict(zip(keys, span, strict=True)) for span in spans]}) + "\n"


def test_files_of_one_text_are_one_page_by_two_people_and_come_in_once(team, admin):
    contents = {"Emma_1.tsv": FIRST, "Emma_2.tsv": SECOND}
    assert import_answers(team, contents)["job"]["message"] == "Texts added: 1; answers added: 2"
    for name in ("PERSON", "PER"):
        admin.patch(f"{team.path}labels/{team.labels['PER']}/", name=name)
        assert import_answers(team, contents)["job"]["message"] == "Already here: 2"
    assert team.marked() == {"1": [("Mr. Keats", "PER")], "2": [("Keats", "PER")]}
    assert admin.get(f"pages/{Page.objects.get().pk}/words/")["tokens"] == [[0, 3], [4, 9], [10, 13]]
    assert (Book.objects.get().identifier, team.held_tasks(admin)) == ("Emma", [])


def test_an_import_never_replaces_an_answer(team):
    import_answers(team, {"a.tsv": FIRST})
    assert "already has a different answer" in import_answers(team, {"b.tsv": SECOND})["failed"][0]["cause"]
    import_answers(team, {"b.tsv": SECOND}, annotator="other")
    assert team.marked() == {"imported": [("Mr. Keats", "PER")], "other": [("Keats", "PER")]}


def test_a_team_moves_here_mid_project(team, admin):
    member = team.add("member")
    Member("2")  # someone else, of another project
    content = doccano("by Keats", (3, 8, 7, 1), (0, 8, 7, 2)) + doccano("Not begun")
    import_answers(team, {"all.zip": files.zipped({"a.jsonl": content})}, mapping={"7": "per"}, people={"1": "member"})
    assert team.marked() == {"member": [("Keats", "PER")], "2": [("by Keats", "PER")]}
    assert [task["page"]["text"] for task in team.held_tasks(member, preload=3)] == ["Not begun"]

    (author,) = [each for each in team.report("members") if not each["can_sign_in"]]
    links = [admin.post(team.path + "invitations/", role="admin", author=author["id"])["link"] for _ in range(2)]
    browser = APIClient()
    account = {"username": "arrived", "password": PASSWORD}
    joins = [browser.post(f"/api/join/{link.rsplit('/', 1)[1]}/", account, format="json") for link in links]
    assert [reply.status_code for reply in joins] == [200, 400]
    assert (browser.get(f"/api/{team.path}").json()["my_role"], team.marked()["arrived"]) == (
        "annotator",
        [("by Keats", "PER")],
    )


def test_a_file_with_a_typo_is_refused_whole_with_its_fix_and_others_go_on(team):
    report = import_answers(team, {"bad.tsv": "a\tB-PER\nb\tО\n", "good.tsv": FIRST, "plain.txt": "Just a text."})
    assert ([each["file"] for each in report["failed"]], report["fixes"]) == (["bad.tsv"], {"О": "O"})
    assert (team.report("progress")["pages"], len(team.rows())) == (2, 1)


def answer_row(text, end):
    return json.dumps({"text": text, "spans": [{"start": 0, "end": end, "label": "PER"}]}) + "\n"


@pytest.mark.parametrize(
    ("contents", "counts"),
    [
        ({"x/a.tsv": FIRST, "y/a.tsv": SECOND, "x/b.tsv": "Ada B-PER", "y/notes.tsv": "Kim B-PER"}, {"x": 2, "y": 2}),
        (
            {"x.jsonl": answer_row("Ada", 1) + answer_row("Only hers", 1), "y.jsonl": answer_row("Ada", 2)},
            {"x": 2, "y": 1},
        ),
        (
            {"all.jsonl": answer_row("Ada", 1) + answer_row("Kim", 1), "train.jsonl": answer_row("Ada", 1)},
            {"imported": 2},
        ),
        ({"f/a.tsv": FIRST, "ANNOTATORS.csv": "folder,annotator\nf,Zoë B\n"}, {"Zoë B": 1}),
        ({"a.jsonl": doccano("Ada", (0, 1, "PER", "Kim")) + doccano("Eve", (0, 1, "PER", "kim"))}, {"Kim": 2}),
    ],
)
def test_whose_work_it_is(team, contents, counts):
    assert import_answers(team, contents)["failed"] == []
    assert {name: len(spans) for name, spans in team.marked().items()} == counts


def test_an_existing_account_takes_over_imported_work(team, admin):
    import_answers(team, {"a.tsv": FIRST})
    (author,) = [each for each in team.report("members") if not each["can_sign_in"]]
    token = admin.post(team.path + "invitations/", role="annotator", author=author["id"])["link"].rsplit("/", 1)[1]
    owner = Member("owner")
    owner.post(f"join/{token}/")
    assert (list(team.marked()), owner.get(team.path)["my_labelled"], len(team.report("members"))) == (["owner"], 1, 2)
    Member("late").post(f"join/{token}/", 400)


def test_taking_over_imported_work_leaves_a_draft_alone(admin):
    team = SpanTeam(admin, ["Ada"], overlap_share=1)
    owner = team.add("owner")
    task = f"{team.path}tasks/{team.held_tasks(owner)[0]['id']}/"
    owner.send("put", task + "draft/", spans=[{"start": 0, "end": 3, "label": team.labels["LOC"]}])
    import_answers(team, {"a.jsonl": answer_row("Ada", 1)}, annotator="stranger")
    (author,) = [each for each in team.report("members") if each["imported"]]
    token = admin.post(team.path + "invitations/", role="annotator", author=author["id"])["link"].rsplit("/", 1)[1]
    assert "Discard" in owner.post(f"join/{token}/", 409)["detail"]
    assert owner.get(task)["draft"]


def test_an_import_leaves_a_draft_alone(team, admin):
    import_answers(team, {"a.txt": "Ada"})
    span = {"start": 0, "end": 3, "label": team.labels["LOC"]}
    admin.send("put", f"{team.path}tasks/{team.held_tasks(admin)[0]['id']}/draft/", spans=[span])
    assert (
        "or a draft" in import_answers(team, {"a.jsonl": answer_row("Ada", 1)}, annotator="admin")["failed"][0]["cause"]
    )
    admin.send("delete", f"{team.path}labels/{team.labels['LOC']}/", 409)


def test_an_archived_label_is_matched_not_made_again(team, admin):
    admin.patch(f"{team.path}labels/{team.labels['PER']}/", archived=True)
    import_answers(team, {"a.tsv": FIRST})
    assert (len(admin.get(team.path)["labels"]), team.marked()) == (7, {"imported": [("Mr. Keats", "PER")]})


def test_a_long_text_is_cut_into_pages_around_everyones_spans(team):
    text = "A line of Keats.\n" * 2000
    import_answers(
        team, {"a.jsonl": doccano(text, (10, 15, "PER", 1), (2000, 9000, "MISC", 2), (33_993, 33_998, "PER", 2))}
    )
    assert team.marked() == {"1": [("Keats", "PER")], "2": [(text[2000:9000], "MISC"), ("Keats", "PER")]}
    assert "".join(Page.objects.order_by("index").values_list("text", flat=True)) == text
    assert Page.objects.count() > 3


@pytest.mark.parametrize("name", [name for name in SPAN_EXPORTS if not name.startswith(("conll", "tei", "unanswered"))])
def test_an_export_goes_back_onto_the_same_scanned_pages(admin, name):
    first = SpanTeam(admin, ["📖 Bank of\nDublin", "Nothing"], overlap_share=1)
    for member in (admin, first.add("other")):
        for task in first.held_tasks(member, preload=1):
            first.mark(member, task, *([(2, 16, "ORG"), (10, 16, "LOC")] if "Bank" in task["page"]["text"] else []))
    second = SpanTeam(admin)
    second.project.memberships.create(user_id=first.project.memberships.last().user_id, role="annotator")
    assert import_answers(second, {name: admin.download(f"{first.path}export/{name}")})["failed"] == []
    same = [[(row["annotator"], row["leaf"], row["spans"]) for row in team.rows()] for team in (first, second)]
    assert (same[0], len(same[0]), Page.objects.count()) == (same[1], 4, 2)


@pytest.mark.parametrize("name", ["labels.csv", "labels.jsonl"])
def test_page_labels_move_between_projects_with_author_time_and_skips(admin, name):
    first = Team(admin, pages=3)
    first.work(admin, ["POETRY", "skipped"])
    first.answer(admin, first.held_tasks(admin)[0], "PROSE", comment="=odd", active_ms=1500)
    second = Team(admin)
    import_answers(second, {name: admin.download(f"{first.path}export/{name}")})
    keys = ("leaf", "status", "label", "annotator", "time", "seconds", "comment")
    assert [[row[key] for key in keys] for row in second.rows()] == [[row[key] for key in keys] for row in first.rows()]
    assert {row["strategy"] for row in second.rows()} == {"imported"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Book;Leaf;Label\nbook;1;poetry\nbook;9;prose\n", "book, leaf 9, is not here"),
        ("book,leaf,label\nbook,1,peotry\n", "peotry=POETRY"),
        (FIRST, "belongs in a span project"),
    ],
)
def test_a_page_project_refuses_what_it_cannot_place(admin, content, cause):
    team = Team(admin, pages=1)
    assert cause in import_answers(team, {"a.csv": content})["failed"][0]["cause"]
    assert team.rows() == []


def test_every_real_export_imports(admin, shared_data):
    for number, tool in enumerate(sorted((shared_data / "exports").iterdir())):
        team = SpanTeam(admin, collections=[], template="spans", name=str(number))
        report = import_answers(team, {p.relative_to(tool): p.read_bytes() for p in tool.rglob("*") if p.is_file()})
        assert (report["failed"], bool(team.rows())) == ([], True)
