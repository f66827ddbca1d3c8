import csv
import io
import json
import random
import uuid
import zipfile

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from annotations.core.snapshot import Snapshot
from annotations.models import Annotation, Draw, Task
from corpus.models import Book, Page
from task_kinds.page_labels.kind import PageLabels
from tests.support.kappa import assert_kappas_match_scikit_learn
from tests.support.team import Team, add_book


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_the_dataset_zips_kappa_is_scikit_learns_on_its_rows(admin):
    team = Team(admin, pages=40, overlap_share=1)
    rng = random.Random(0)
    labels = ["POETRY", "LYRICS", "PROSE", "INDEX", "skipped"]

    def noisy(page):
        return labels[page["leaf"] % 4] if rng.random() < 0.7 else rng.choice(labels)

    task, *_ = team.work(admin, [noisy] * 40)
    team.work(team.add("b"), [noisy] * 25)
    team.work(team.add("c"), [noisy] * 14)
    team.answer(admin, task, "BLANK", base_revision=1)

    dataset = zipfile.ZipFile(io.BytesIO(admin.download(team.path + "export/dataset.zip")))
    rows = [json.loads(line) for line in dataset.read("labels.jsonl").splitlines()]
    report = json.loads(dataset.read("agreement.json"))
    assert (len(rows), len(report["pairs"])) == (79, 2)
    assert_kappas_match_scikit_learn(rows, report)
    assert [(row["leaf"], row["label"]) for row in csv_rows(dataset.read("labels.csv"))] == [
        (str(row["leaf"]), row["label"] or "") for row in rows
    ]


def test_skewed_agreement_shows_all_its_measures_together(admin):
    team = Team(admin, pages=100, overlap_share=1)
    team.work(admin, ["POETRY"] + ["NOT-POETRY"] * 99)
    team.work(team.add("b"), ["NOT-POETRY"] * 99 + ["POETRY"])
    report = team.report("agreement")
    scores = [report["pairs"][0]["positive_or_not"][name]["value"] for name in ("observed", "cohen", "ac1")]
    assert scores == pytest.approx([0.98, -0.0101, 0.9796], abs=5e-5)
    assert [each["uses"] for each in report["labels"]] == [{"admin": 99, "b": 99}, {"admin": 1, "b": 1}]
    assert team.report("progress")["disputed"] == 2


def test_an_export_is_of_one_moment_while_people_work(admin):
    team = Team(admin, pages=3)
    (task,) = team.work(admin, ["POETRY"])
    chunks = PageLabels.exports["dataset.zip"](Snapshot.of(team.project))
    first = next(chunks)
    team.answer(admin, task, "PROSE", base_revision=1)
    team.work(admin, ["PROSE"])
    dataset = zipfile.ZipFile(io.BytesIO(first + b"".join(chunks)))
    assert [row["label"] for row in csv_rows(dataset.read("labels.csv"))] == ["POETRY"]


@pytest.mark.parametrize("comment", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_text_stays_text_in_spreadsheets_and_headers(admin, comment):
    add_book("book", ["x"], title='Brontë, "Poems"')
    team = Team(admin, name='a"\r\nSet-Cookie: ../é')
    team.answer(admin, team.held_tasks(admin)[0], "PROSE", comment=f"{comment}\nmore")
    (row,) = csv_rows(admin.download(team.path + "export/labels.csv"))
    assert (row["comment"], row["title"], row["positive"]) == (f"'{comment}\nmore", 'Brontë, "Poems"', "false")
    assert team.rows()[0]["comment"] == f"{comment}\nmore"
    header = admin.client.get(f"/api/{team.path}export/labels.csv")["Content-Disposition"]
    assert header == 'attachment; filename="a-set-cookie-e-labels.csv"'


def test_five_thousand_rows_stream_with_no_query_per_row(admin, django_assert_max_num_queries):
    team = Team(admin, pages=1)
    count = 5000
    now = timezone.now()
    book = Book.objects.get()
    project = team.project
    pages = Page.objects.bulk_create(Page(book=book, index=n, leaf=n, width=1, height=1) for n in range(2, count + 2))
    draws = Draw.objects.bulk_create(Draw(project=project, page=page, book=book, rank=1, wanted=1) for page in pages)
    tasks = Task.objects.bulk_create(
        Task(project=project, draw=draw, annotator=admin.user, position=0, lease_until=now) for draw in draws
    )
    answers = Annotation.objects.bulk_create(
        Annotation(client_id=uuid.uuid4(), task=task, revision=1, status="skipped", active_ms=0) for task in tasks
    )
    Task.objects.filter(pk=tasks[-1].pk).update(latest=answers[-1])
    with django_assert_max_num_queries(17):
        chunks = admin.client.get(f"/api/{team.path}export/labels.jsonl").streaming_content
        rows_per_chunk = [chunk.count(b"\n") for chunk in chunks]
    assert (sum(rows_per_chunk), max(rows_per_chunk)) == (count, 2000)


def test_the_command_writes_what_the_api_does(admin, tmp_path, capsys):
    team = Team(admin, pages=2)
    team.work(admin, ["POETRY", "skipped"])
    call_command("export_labels", "test", out=tmp_path / "a.csv")
    assert "Wrote labels.csv" in capsys.readouterr().err
    assert (tmp_path / "a.csv").read_bytes() == admin.download(team.path + "export/labels.csv")
    with pytest.raises(CommandError, match=r"The projects are: \d+ \(Test\)"):
        call_command("export_labels", "other", out=tmp_path / "a.csv")
