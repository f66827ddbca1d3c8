"""For each kind of task: a small project, and answers to give in it. The contract test runs on these."""

from collections.abc import Callable
from dataclasses import dataclass

from tests.support.roles import role_spans
from tests.support.searching import POEMS, Jury, add_poems
from tests.support.team import Team, add_book


@dataclass
class Example:
    make_project: Callable  # given the admin; the project has three items or more
    answers: Callable  # given the labels' ids by name; returns two answers that differ, and one that is refused
    read_export: Callable  # a row of the main export or of the gold, as the value that `exported` has
    exported: tuple  # the first two answers, as the files have them
    main_export: str = "labels.jsonl"
    marks: int = 1  # how many things the second answer says, when releases are compared


def on_pages(template):
    def make(admin):
        add_poems("odes", list(POEMS.values())[:4])
        return Team(admin, template=template)

    return make


def relevance_project(admin):
    add_poems("odes", list(POEMS.values()))
    jury = Jury(admin)
    jury.pool("sorrow", "bm25")
    return jury


def preference_project(admin):
    jury = relevance_project(admin)
    jury.finish(admin, "DEFINITELY")
    pairs = Jury(admin, template="preference", source_project=jury.project.pk, collections=[])
    admin.post(pairs.path + "pairs/")
    return pairs


def one_label(make_project, first, second):
    return Example(
        make_project,
        answers=lambda labels: ({"label": labels[first]}, {"label": labels[second]}, {"label": None}),
        read_export=lambda row: row["label"],
        exported=(first, second),
    )


def span_answers(labels):
    spans = [(0, 2, "PER"), (0, 2, "LOC"), (0, 10_000, "PER")]
    return [{"spans": [{"start": start, "end": end, "label": labels[name]}]} for start, end, name in spans]


COUPLET = "The sun has slipped behind the hill,\nAnd all the leaves are gone."
COUPLET_ROLES = (["poem-start", "verse"], ["title", "verse"])


def couplets_project(admin):
    add_book("couplets", [COUPLET] * 3)
    return Team(admin, template="line-roles")


def role_answers(labels):
    return [{"spans": role_spans(COUPLET, roles, labels)} for roles in (*COUPLET_ROLES, ["title"])]


def transcription_project(admin):
    add_book("odes", ["The rnoon", "The mooii", "Tlie moon"])
    return Team(admin, template="transcription")


EXAMPLES = {
    "page": one_label(on_pages("genres"), "POETRY", "PROSE"),
    "span": Example(
        on_pages("poetry-entities"),
        answers=span_answers,
        read_export=lambda row: [(span["start"], span["end"], span["label"]) for span in row["spans"]],
        exported=([(0, 2, "PER")], [(0, 2, "LOC")]),
        main_export="spans.jsonl",
    ),
    "relevance": one_label(relevance_project, "DEFINITELY", "NOT-RELEVANT"),
    "preference": one_label(preference_project, "LEFT", "RIGHT"),
    "line-roles": Example(
        couplets_project,
        answers=role_answers,
        read_export=lambda row: [line["role"] for line in row["lines"]],
        exported=COUPLET_ROLES,
        marks=2,
    ),
    "transcription": Example(
        transcription_project,
        answers=lambda labels: ({"value": ["The moon"]}, {"value": ["The moan"]}, {"value": ["The", "moon"]}),
        read_export=lambda row: row["lines"],
        exported=(["The moon"], ["The moan"]),
        main_export="transcriptions.jsonl",
    ),
    "rating": Example(
        on_pages("rating"),
        answers=lambda labels: ({"value": 5}, {"value": 2}, {"value": 6}),
        read_export=lambda row: row["rating"],
        exported=(5, 2),
    ),
}
