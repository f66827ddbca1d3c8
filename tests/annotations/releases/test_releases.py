import hashlib
import io
import json
import zipfile

import pandas
import pytest
from django.core.management import call_command
from PIL import Image

from annotations.releases.actions import build_release, discard_release
from tests.support import files
from tests.support.releases import gold_of, loaded_by_datasets, opened, release
from tests.support.team import SpanTeam, Team, add_book, run_import, run_jobs


@pytest.fixture
def team(admin):
    """Six pages of three books, labelled by two: four agreed, one decided and one disputed."""
    for book in "xyz":
        add_book(book, ["some words"] * 2)
    team = Team(admin, overlap_share=1)
    team.publish({"text": "Rhyme"}, text="Read it all.")
    team.people = [team.add("Hopkins"), team.add("Rossetti")]
    team.tasks = team.work(team.people[0], ["POETRY"] * 3 + ["PROSE"] * 3)
    team.work(team.people[1], ["PROSE"] + ["POETRY"] * 3 + ["PROSE"] * 2)
    team.decide(team.tasks[0], "LYRICS", citations=[{"dispute": 0, "rule": 1, "cause": "ambiguous"}])
    return team


def test_a_release_holds_what_it_says_and_loads_in_pandas_and_datasets(team, tmp_path):
    path = release(team, "v1")
    release_zip = opened(team, path)
    folder = tmp_path / "release"
    release_zip.extractall(folder)
    sums = dict(line.split("  ")[::-1] for line in release_zip.read("SHA256SUMS").decode().splitlines())
    assert sums == {
        n: hashlib.sha256(release_zip.read(n)).hexdigest() for n in release_zip.namelist() if n != "SHA256SUMS"
    }

    gold = pandas.concat(map(pandas.read_parquet, folder.glob("gold/*.parquet")))
    assert gold.label.value_counts().to_dict() == {"POETRY": 2, "PROSE": 2, "LYRICS": 1}
    assert (gold.groupby("book").split.nunique().max(), gold.split.nunique(), gold.random_sample.all()) == (1, 3, True)
    assert pandas.read_csv(folder / "sampling.csv").outcome.value_counts()["disputed"] == 1
    assert pandas.read_json(folder / "decisions.jsonl", lines=True)[["rule", "cause"]].to_numpy().tolist() == [
        [1, "ambiguous"]
    ]
    assert loaded_by_datasets(folder) == {
        "gold": gold.split.value_counts().to_dict(),
        "annotations": {"train": 12},
        "sampling": {"train": 6},
    }
    assert "**Rule 1.** Rhyme" in (folder / "guidelines.md").read_text()
    assert "<td>0.333" in team.admin.get(path + "card/")["html"]


def test_a_release_is_of_the_moment_it_was_asked_for_and_never_changes(team):
    asked = team.admin.post(team.path + "releases/", name="v1")
    team.answer(team.people[0], team.tasks[1], "INDEX", base_revision=1)
    team.decide(team.tasks[0], "BLANK")
    run_jobs()
    path = f"{team.path}releases/{asked['id']}/"
    first = team.admin.download(path + "download/")
    assert sorted(row["label"] for row in gold_of(opened(team, path))) == ["LYRICS", *["POETRY"] * 2, *["PROSE"] * 2]

    team.admin.patch(f"{team.path}labels/{team.labels['PROSE']}/", name="PLAIN")
    team.admin.send("delete", path, 409)
    team.admin.post(team.path + "releases/", 409, name="V1")
    assert team.admin.download(path + "download/") == first
    assert team.report("releases")[0]["summary"]["sha256"] == hashlib.sha256(first).hexdigest()


def test_books_keep_their_splits_and_two_releases_compare(team):
    first = release(team, "v1")
    add_book("new", ["more words"])
    run_jobs()
    for person in team.people:
        team.finish(person, "INDEX")
    team.decide(team.tasks[0], "POETRY")
    team.answer(team.people[0], team.tasks[1], "INDEX", base_revision=1)
    team.admin.patch(f"{team.path}labels/{team.labels['PROSE']}/", name="PLAIN")
    second = release(team, "v2", dev_share=0.5, test_share=0.5)

    before, after = ({row["book"]: row["split"] for row in gold_of(opened(team, path))} for path in (first, second))
    assert after.pop("new") != "train"
    assert after.items() <= before.items()
    changes = team.admin.get(f"{first}compare/{second.split('/')[-2]}/")
    assert [changes[key] for key in ("same", "added", "removed", "changed")] == [3, 1, 1, 1]
    assert (changes["pages"][0]["lost"], changes["pages"][0]["gained"]) == (["LYRICS"], ["POETRY"])


def test_nothing_is_released_from_an_empty_project(admin):
    assert "nothing to release" in admin.post(Team(admin, pages=1).path + "releases/", 400, name="v1")["detail"]


def test_spans_are_released_in_every_format_with_no_name_under_pseudonyms(admin, tmp_path):
    team = SpanTeam(admin, ["Old Keats saw Rome", "Nothing here"], overlap_share=1)
    label = next(iter(team.labels))
    for name in ("Hopkins", "Rossetti"):
        person = team.add(name)
        while held := team.held_tasks(person):
            span = {"start": 4, "end": 9, "label": team.labels[label], "note": "ask Hopkins"}
            spans = [span] if "Keats" in held[0]["page"]["text"] else []
            team.answer(person, held[0], "labelled", spans=spans, comment="as Rossetti said")
    formats = ["conll", "conll-flat", "brat", "doccano", "label-studio"]
    release_zip = opened(team, release(team, "v1", pseudonyms=True, formats=formats))
    folder = tmp_path / "release"
    release_zip.extractall(folder)

    for name in release_zip.namelist():
        content = pandas.read_parquet(folder / name).to_json() if name.endswith(".parquet") else release_zip.read(name)
        assert not any(person in f"{name}{content}" for person in ("Hopkins", "Rossetti")), name
    assert pandas.read_json(folder / "annotations.jsonl", lines=True).annotator.nunique() == 2
    assert f"Keats\tB-{label}" in (folder / "conll/train.conll").read_text()
    assert {name.split("/")[0] for name in release_zip.namelist()} >= set(formats)
    assert loaded_by_datasets(folder)["gold"] == {"train": 2}


def test_scans_are_released_as_jpegs_beside_their_rows(admin, tmp_path):
    run_import(files.write(tmp_path, {"p.hocr": files.hocr("words"), "p.png": files.image(size=(2000, 3200))}))
    team = Team(admin)
    team.work(admin, ["PROSE"])
    release_zip = opened(team, release(team, "v1", images="screen"))
    (row,) = gold_of(release_zip)
    picture = Image.open(release_zip.open(row["image"]))
    assert (picture.format, picture.size) == ("JPEG", (1000, 1600))


def test_only_a_finished_release_fixes_the_splits(team):
    team.admin.post(team.path + "releases/", name="v1", dev_share=0, test_share=0)
    waiting = team.project.releases.get()
    build_release(waiting, lambda _, step: step == "Measuring agreement" and discard_release(waiting))
    assert not team.project.splits.exists()


def test_a_release_that_another_overtakes_follows_its_splits(team):
    for name, share in (("slow", 0), ("quick", 0.3)):
        team.admin.post(team.path + "releases/", name=name, dev_share=share, test_share=share)
    slow, quick = team.project.releases.order_by("pk")
    build_release(slow, lambda _, step: step == "Measuring agreement" and build_release(quick, lambda *_: None))
    first, second = (each.manifest["splits"] for each in team.project.releases.all())
    assert first == second
    assert first["test"]["books"] == 1


def test_a_pseudonym_outlives_a_change_of_name(team):
    def people(name):
        return json.loads(opened(team, release(team, name, pseudonyms=True)).read("manifest.json"))["people"].keys()

    before = people("v1")
    for member in team.project.memberships.all():
        member.user.username += "-renamed"
        member.user.save()
    assert people("v2") == before


def test_the_splits_are_shown_beforehand(team):
    shown = {each["split"]: each["pages"] for each in team.admin.get(team.path + "releases/splits/", dev_share=0)}
    release(team, "v1", dev_share=0)
    assert shown == team.report("releases")[0]["summary"]["pages"]


def test_the_command_gives_a_releases_own_agreement(admin, tmp_path):
    team = Team(admin, pages=4, overlap_share=1)
    team.work(team.add("a"), ["POETRY", "POETRY", "PROSE", "PROSE"])
    b = team.add("b")
    wrong, *_ = team.work(b, ["PROSE", "POETRY", "PROSE", "PROSE"])
    admin.post(f"{team.path}cases/{wrong['page']['id']}/send-back/", tasks=[wrong["id"]], comment="Look again")
    team.answer(b, wrong, "POETRY", base_revision=1)
    (tmp_path / "v1.zip").write_bytes(admin.download(release(team, "v1") + "download/"))
    zipfile.ZipFile(tmp_path / "v1.zip").extractall(tmp_path / "v1")
    for source, kappa in (("v1.zip", 0.5), ("v1", 0.5), ("v1/annotations.parquet", 1)):
        out = io.StringIO()
        call_command("agreement", tmp_path / source, json=True, stdout=out)
        assert json.loads(out.getvalue())["kappa"] == kappa


def test_a_decision_says_whether_it_went_with_the_majority(admin):
    team = Team(admin, pages=2)
    people = [team.add(name) for name in "abc"]
    team.batch(*people, pages=2, overlap_share=1, annotators_per_overlap=3)
    for person, label in zip(people, ["POETRY", "POETRY", "PROSE"], strict=True):
        tasks = team.finish(person, label)
    team.decide(tasks[0], "POETRY")
    team.decide(tasks[1], "PROSE")
    decisions = opened(team, release(team, "v1")).open("decisions.jsonl")
    assert [json.loads(line)["with_majority"] for line in decisions] == [True, False]
