"""A release's stored file: withdrawn, lost or damaged, and as Hugging Face reads it."""

import pytest
from django.core.files.storage import default_storage
from huggingface_hub import DatasetCard

from annotations.releases.actions import build_release
from annotations.releases.front_matter import project_front_matter
from tests.support.releases import loaded_by_datasets, opened, release
from tests.support.team import Team


@pytest.fixture
def team(admin):
    team = Team(admin, pages=2, name="Odes 🌹: “first”")
    team.finish(admin, "POETRY")
    return team


def refusals(team, path, other, status):
    """What downloading, the card and comparing either way round each say."""
    paths = [path + "download/", path + "card/"]
    paths += [f"{first}compare/{second.split('/')[-2]}/" for first, second in ((path, other), (other, path))]
    return [team.admin.get(each, status)["detail"] for each in paths]


def test_an_admin_withdraws_a_release_and_its_name_and_checksum_stay(team):
    other = release(team, "v0")
    path = release(team, "v1", pseudonyms=False)
    stored = team.project.releases.get(name="v1")
    team.add("Browning", "researcher").post(path + "withdraw/", 403)
    for _ in range(2):
        team.admin.post(path + "withdraw/")

    listed = team.report("releases")[0]
    assert (listed["name"], listed["sha256"], listed["summary"]) == ("v1", stored.sha256, None)
    assert listed["withdrawn_at"]
    assert not default_storage.exists(stored.file)
    assert all("v1 was withdrawn" in detail for detail in refusals(team, path, other, 410))
    team.admin.post(team.path + "releases/", 409, name="v1")
    team.admin.send("delete", path, 409)
    build_release(team.project.releases.get(name="v1"), lambda *_: None)  # as a job does that is run again
    stored.refresh_from_db()
    assert (stored.file, stored.manifest, set(stored.moment)) == ("", {}, {"annotation", "gold"})


@pytest.mark.parametrize("fault", ["missing", "cut short", "altered"])
def test_a_file_that_is_not_whole_is_refused_until_it_is_restored(team, fault):
    other = release(team, "v0")
    path = release(team, "v1")
    name = team.project.releases.get(name="v1").file
    with default_storage.open(name) as file:
        whole = file.read()

    def store(content):
        with default_storage.open(name, "wb") as file:
            file.write(content)

    if fault == "missing":
        default_storage.delete(name)
    else:
        store(whole[: len(whole) // 2] if fault == "cut short" else whole[::-1])
    cause = "v1 is missing" if fault == "missing" else "v1 is damaged"
    assert all(cause in detail for detail in refusals(team, path, other, 409))
    store(whole)
    assert team.admin.download(path + "download/") == whole


def test_the_card_keeps_an_emoji_and_gives_the_licence_as_hugging_face_names_it(team, tmp_path):
    opened(team, release(team, "v1", licence="CC BY 4.0")).extractall(tmp_path / "release")
    card = DatasetCard.load(tmp_path / "release/README.md").data
    assert (card.pretty_name, card.license) == (team.project.name, "cc-by-4.0")
    assert loaded_by_datasets(tmp_path / "release")["gold"] == {"train": 2}


@pytest.mark.parametrize(
    ("typed", "identifier", "name"),
    [
        ("", "unknown", None),
        ("CC0", "cc0-1.0", None),
        ("CC BY-NC-SA 4.0 International", "cc-by-nc-sa-4.0", None),
        ("Apache License 2.0", "apache-2.0", None),
        ("Ours: ask first!", "other", "ours-ask-first"),
        ("保留", "other", "custom"),
    ],
)
def test_a_licence_is_one_that_the_hub_lists_or_else_other(typed, identifier, name):
    card = DatasetCard(project_front_matter("Odes", typed, ["train"]) + "\n").data
    assert (card.license, card.get("license_name")) == (identifier, name)
