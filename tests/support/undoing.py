"""Operations, through the API."""

from corpus.models import Book, Collection
from tests.support.team import run_jobs


def operations(team):
    return team.admin.get(team.path + "operations/")["operations"]


def undo(team, place=0, expect=None):
    """By its place in the list, newest first."""
    said = team.admin.post(f"{team.path}operations/{operations(team)[place]['id']}/undo/", expect)
    run_jobs()
    return said if expect else operations(team)[place]


def outline(team):
    """All that an import can add to a project."""
    info = team.admin.get(team.path)
    progress = team.report("progress")
    return {
        "labels": [label["name"] for label in info["labels"]],
        "members": [(each["name"], each["labelled"], each["skipped"]) for each in team.report("members")],
        "rows": team.rows(),
        "pages": (progress["pages"], progress["labelled"], progress["skipped"]),
        "library": (Collection.objects.count(), Book.objects.count()),
        "machines": team.admin.download(team.path + "export/machine-answers.jsonl"),
    }
