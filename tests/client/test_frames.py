"""The client's frames, read over HTTP from projects of every kind."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest

from annotations.models import Download
from scansion_client import JobFailed, Refused, ScansionError, ScansionWarning, columns, connection
from tests.support.names import NamesTeam
from tests.support.releases import gold_of, opened, release
from tests.support.team import SpanTeam, Team, add_book, run_jobs
from tests.task_kinds.examples import EXAMPLES

AWKWARD = ["NA", "007", "=x", "null", "1e3", "True"]


def test_the_client_knows_every_kind():
    assert columns.KINDS.keys() >= EXAMPLES.keys() - {"rating"}  # which only the tests have


@pytest.mark.parametrize("kind", columns.KINDS)
def test_each_kind_gives_its_answers_gold_and_agreement_with_the_same_columns_when_empty(connect, admin, kind):
    example = EXAMPLES[kind]
    team = example.make_project(admin)
    first, second, _ = example.answers(team.labels)
    given = {team.add("007"): (first, second, first), team.add("NA"): (first, second, second)}
    project = connect(admin).project(team.project.pk)
    empty = [project.answers(), project.gold(), project.agreement("pair")]

    admin.patch(team.path, batches_only=True)
    batch = project.deal_batch("First", ["007", "na"], filter={}, pages=3, overlap_share=1, due=date(2030, 1, 2))
    assert (batch.pages, batch.overlapped) == (3, 3)
    for member, contents in given.items():
        for content in contents:
            team.answer(member, team.held_tasks(member)[0], "labelled", **content)
    answers, gold, agreement = filled = [project.answers(), project.gold(), project.agreement("pair")]

    for without, with_rows in zip(empty, filled, strict=True):
        assert without.empty
        assert with_rows.dtypes.to_dict() == without.dtypes.to_dict(), "add the column to the client's columns.py"
    assert answers["annotator"].value_counts().to_dict() == {"007": 3, "NA": 3}
    assert set(answers["status"]) == {"labelled"}
    assert answers["time"].dt.tz is not None
    assert sorted(map(example.read_export, gold.to_dict("records"))) == sorted(example.exported)
    assert project.left_out_of_gold() == {"disputed": 1}
    assert set(zip(agreement["first"], agreement["second"], strict=True)) == {("007", "NA")}
    assert 0 < agreement.set_index("measure")["value"]["observed"] < 1
    assert ("word_error_rate" in set(project.agreement()["measure"])) == (kind == "transcription")
    assert project.batches().loc[0, ["due", "labelled", "left"]].tolist() == ["2030-01-02", 6, 0]


def test_spans_keep_their_words_and_answers_keep_their_three_states(connect, admin):
    team = SpanTeam(admin, ["𝔄 NA 007 =x", "Nothing here", "Torn out", "Not reached"])
    project = connect(admin).project(team.project.name)
    empty = [project.spans(), project.gold_spans()]
    project.deal_batch("Three", "admin", list_text="book, 1-3")
    for _ in range(3):
        (task,) = team.held_tasks(admin)
        if task["page"]["leaf"] == 3:
            team.answer(admin, task, "skipped")
        else:
            team.mark(admin, task, *[(2, 4, "PER"), (5, 8, "PER"), (9, 11, "LOC")] if task["page"]["leaf"] == 1 else [])

    answers = project.answers()
    assert list(zip(answers["status"], answers["spans"].map(len), strict=True)) == [
        ("labelled", 3),
        ("labelled", 0),
        ("skipped", 0),
    ]
    for spans, without in zip([project.spans(), project.gold_spans()], empty, strict=True):
        assert spans["text"].tolist() == ["NA", "007", "=x"]
        assert spans["unsure"].tolist() == [False] * 3
        assert spans.dtypes.to_dict() == without.dtypes.to_dict()


def test_gold_is_what_a_release_would_have_with_no_split_until_one_is_fixed(connect, admin):
    for book in ("a", "b", "c"):
        add_book(book, [f"The first page of {book}", f"The second page of {book}"])
    team = Team(admin)
    team.finish(team.add("anna"), "PROSE")
    researcher = team.add("researcher", role="researcher")
    project = connect(researcher).project(team.project.pk)

    assert project.gold()["split"].isna().tolist() == [True] * 6
    assert Download.objects.filter(user=researcher.user).exists()
    assert not team.project.split_by_book()
    assert project.gold(singles=False).empty
    with pytest.raises(Refused, match="Only an admin"):
        project.gold(unfinished=True)

    released = gold_of(opened(team, release(team, "1.0", test_share=0.4)))
    present = [json.loads(line) for line in admin.download(team.path + "gold.jsonl").splitlines()]
    assert present == sorted(released, key=lambda row: (row["book"], row["leaf"]))
    assert {"train", "test"} <= set(project.gold()["split"])


def test_a_batch_for_second_opinions_names_its_label_and_warns_if_it_is_short(connect, admin):
    team = Team(admin, pages=3)
    team.work(team.add("anna"), ["POETRY", "PROSE", "POETRY"])
    team.add("ben")
    project = connect(admin).project(team.project.pk)
    with pytest.warns(ScansionWarning, match="only 2 of the 3 pages"):
        project.deal_batch("Again", "ben", pages=np.int64(3), filter={"state": "labelled", "label": "POETRY"})
    assert project.members().set_index("name").loc["anna", "labelled"] == 3


def test_books_are_paged_and_their_names_and_texts_stay_texts(connect, admin, monkeypatch):
    monkeypatch.setattr(connection, "_ROWS_PER_PAGE", 2)
    collection = connect(admin).create_collection("Books")
    empty = [collection.books(), collection.pages()]
    for name in AWKWARD:
        add_book(name, [name], title=name)

    books, pages = filled = [collection.books(), collection.pages()]
    for column in (books["book"], books["title"], pages["book"], pages["text"]):
        assert sorted(column) == sorted(AWKWARD)
    assert books["year"].dtype == "Int64"
    assert [each.dtypes.to_dict() for each in filled] == [each.dtypes.to_dict() for each in empty]
    with pytest.warns(ScansionWarning, match="not been searched for poems: 6"):
        assert collection.poems(wait=False).empty


def test_names_leave_out_the_pages_that_the_reader_may_still_answer(connect, admin):
    team = NamesTeam(admin, ["so Helen came", "and Paris went"], overlap_share=1)
    anna = team.add("anna")
    for _ in range(2):
        team.link(anna)
    run_jobs()
    project = connect(admin).project(team.project.pk)

    with pytest.warns(ScansionWarning, match="may still answer them: 2") as caught:
        assert project.names(wait=False).empty
    assert caught[0].filename == __file__
    assert not Download.objects.exists()
    assert sorted(project.mentions(wait=False, blind=False)["text"]) == ["Helen", "Paris"]


def test_a_project_admin_pushes_page_labels_from_a_frame(connect, admin):
    add_book("007", ["The first page", "The second page"])
    team = Team(admin)
    site = connect(team.add("owner", role="admin"))
    project = site.project(team.project.pk)
    labelled = site.collection("Books").pages().assign(label=np.array(["POETRY", "SONNET"]))

    for rows in (labelled, labelled[["book", "leaf", "label"]]):
        job = project.push_suggestions(rows, name="By script", wait=False)
        run_jobs()
        with pytest.warns(ScansionWarning, match="^These stand for none of the project's labels.*: SONNET.$"):
            assert job.wait().message == "Pages with predictions: 2."
    assert len(team.report("suggesters")["suggesters"]) == 1
    assert project.answers().empty


def test_waiting_ends_at_a_timeout_or_a_cancelling_and_says_if_there_is_no_worker(connect, admin):
    site = connect(admin)
    job = site.create_project("Odes", "spans").add_texts(["One"], wait=False)
    with pytest.warns(ScansionWarning, match="no worker"), pytest.raises(TimeoutError, match="still queued"):
        job.wait(timeout=0)
    site.request("post", f"jobs/{job.id}/cancel/")
    with pytest.raises(JobFailed, match="ancelled"):
        site.job(job.id).wait()


def test_mistakes_are_named_before_anything_is_sent(connect, admin, tmp_path):
    site = connect(admin)
    project = site.create_project("Genres", "genres")
    collection = site.create_collection("Books")
    mistakes = {
        "Did you mean 'Genres'": lambda: site.project("Genre"),
        "no member called 'nobody'": lambda: project.deal_batch("First", "nobody", pages=1),
        "list of texts": lambda: project.add_texts("One text"),
        "Row 2 has no text": lambda: project.add_texts(pd.Series(["One", None])),
        "must be called text": lambda: project.add_texts(pd.DataFrame({"body": ["One"]})),
        "nothing to send": lambda: project.add_texts([]),
        "a row for each span": lambda: project.push_suggestions([{"text": "A", "start": 0, "end": 1}], name="A"),
        "A span must be": lambda: project.push_suggestions([{"text": "A", "spans": [(0, 1)]}], name="A"),
        "no file or folder": lambda: collection.add_books(tmp_path / "absent"),
        "has no files": lambda: collection.add_books(tmp_path),
        "Only a span project": project.spans,
        "Choose from overall": lambda: project.agreement("pairs"),
    }
    for message, mistake in mistakes.items():
        with pytest.raises((LookupError, TypeError, ValueError, FileNotFoundError, ScansionError), match=message):
            mistake()
