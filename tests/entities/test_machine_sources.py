"""Which of the models' output the index counts: imported answers, and only a project's own part."""

import json

from annotations.models import Project
from corpus.models import Book, Page
from entities import tagging
from entities.indexing.job_kinds import update_now
from ner_model.tagged_texts import TaggedText
from ner_model.texts import Scheme, TokenSpan
from poems.models import Poem
from tests.support.names import NamesTeam
from tests.support.team import add_book, import_answers, run_jobs
from tests.task_kinds.spans.test_parts import ROLES, find, unread_book

TEXT = "so Taylor met Weston and Emma in Bath"


def import_machines(team, file, *spans, **more):
    """Each span is its words, its label and its link."""
    records = [
        {"start": TEXT.index(words), "end": TEXT.index(words) + len(words), "label": label, "link": link}
        for words, label, link in spans
    ]
    import_answers(team, {file: json.dumps({"text": TEXT, "spans": records, "made_by": "machine"} | more)})
    return team.report("operations")["operations"][0]["id"]


def test_imported_answers_are_the_models_and_keep_their_groups(admin):
    team = NamesTeam(admin, [TEXT])
    team.entity("Miss Woodhouse", shared=True)
    spans = [("Taylor", "person", "a"), ("Weston", "person", "a"), ("Emma", "PER", "miss-woodhouse")]
    relations = [{"from": 0, "to": 2, "label": "teaches"}]
    imported = import_machines(team, "run.jsonl", *spans, ("Bath", "SPA", ""), relations=relations)

    names = team.names()
    assert {name: (row["from_model"], row["linked"]) for name, row in names.items()} == {
        "Weston": (2, 0),
        "Miss Woodhouse": (1, 0),
    }
    assert team.counts(sources="gold-and-people") == {}
    assert team.read("network/", ties="relation")["ties"] == []
    state = team.read("index/")
    assert (state["model_pages"], len(state["taggers"]), state["unmatched_labels"]) == (1, 1, ["SPA"])

    admin.post(team.path + "labels/", name="spa")
    team.move("Weston", wordings=["Taylor"])
    assert team.counts() == {"Weston": 1, "Taylor": 1, "Miss Woodhouse": 1, "Bath": 1}
    admin.post(f"{team.path}operations/{imported}/undo/")
    assert team.counts() == {}


def test_a_page_counts_by_its_latest_model_until_people_answer_it(admin):
    team = NamesTeam(admin, [TEXT, "so Jane sang"])
    team.tag("book")
    import_machines(team, "first.jsonl", ("Emma", "PER", ""))
    assert team.counts() == {"Emma": 1, "Jane": 1}
    import_machines(team, "second.jsonl", ("Bath", "LOC", ""), annotator="second")
    assert team.counts() == {"Bath": 1, "Jane": 1}
    team.tag("book")
    assert len(team.counts()) == 5
    assert team.read("index/")["taggers"] == ["faultless"]

    import_machines(team, "third.jsonl", ("Emma", "PER", ""), annotator="third")
    team.link(admin)
    team.link(admin)
    assert (len(team.counts()), team.counts(sources="model")) == (5, {})


class CapitalsTagger:
    scheme = Scheme(["PER"])

    def tag(self, texts):
        for text in texts:
            found = {TokenSpan(at, at, "PER"): 1 for at, word in enumerate(text.words) if word.istitle()}
            yield TaggedText(text, self.scheme, found, threshold=0)


def test_a_project_on_poems_tags_and_counts_only_the_poems(admin, monkeypatch, settings):
    settings.NER_TAGGERS = ["capitals"]
    monkeypatch.setattr(tagging, "cached_ready_tagger", lambda name: CapitalsTagger())
    pages = ["says Johnson\nsweet Helen", "only Boswell", "fair Laura"]
    collections = [add_book("own", pages), add_book("other", pages, collection="Others")]
    run_jobs()

    def add_poem(identifier, index, line):
        book = Book.objects.get(identifier=identifier)
        poem = Poem.objects.create(book=book, number=index + 1, score=1, embedded=False)
        poem.parts.create(page=Page.objects.get(book=book, index=index), lines=[line], title_lines=[])

    def tag(collection):
        admin.post(team.path + "entities/names/", collection=collection.pk, ready_tagger="capitals")
        return team.read("index/")["tagging"][0]["message"]

    add_poem("own", 0, 1)
    add_poem("other", 0, 1)
    team = NamesTeam(admin, collections=[collections[0].pk], poems={})
    run_jobs()
    assert [tag(each) for each in collections] == ["Found 2 mentions on 1 page."] * 2
    assert team.counts() == {"Helen": 2}
    assert team.read("index/")["model_pages"] == 2
    assert "no untagged page" in tag(collections[0])

    add_poem("other", 2, 0)
    update_now(Project.objects.get(pk=team.project.pk))
    assert team.read("index/")["model_pages"] == 2, "no model has read the new poem"
    tag(collections[1])
    assert team.counts() == {"Helen": 2, "Laura": 1}


def test_a_poem_outside_the_part_does_not_count_as_read(admin):
    find(unread_book(), ROLES)
    team = NamesTeam(admin, poems={"q": "Priam"})
    team.tag("poems")
    assert [decade["printings_read"] for decade in team.read("decades/")["decades"]] == [1]
