"""A researcher who annotates elsewhere loses only what would sway those answers, and is told first."""

import pytest

from annotations.models import Project
from annotations.people.members import join_project
from tests.support.accounts import link_by
from tests.support.team import Member, SpanTeam, Team


def shown_to(member, world):
    collection = f"/api/collections/{world.ids['collection_id']}/"
    searches = {"search": "frost", "judged search": "Ferries or a ferry"}
    shown = {
        name for name, q in searches.items() if member.client.get(collection + "search/", {"q": q}).status_code == 200
    }
    if member.client.get(collection + "poems/").status_code == 200:
        shown.add("poems")
    if member.get(f"projects/{world.ids['span']}/entities/names/")["books"]:
        shown.add("names")
    return shown


@pytest.mark.parametrize(
    ("template", "hidden", "told"),
    [
        ("genres", {"poems", "search", "judged search"}, "see Poems found or Search for “Books”"),
        ("poetry-entities", {"poems", "search", "judged search", "names"}, "Poems found, Search or the index of names"),
        ("novel-characters", {"names"}, "cannot see the index of names"),
        ("relevance", {"judged search"}, "the words of this project's queries"),
        ("preference", {"judged search"}, "the words of this project's queries"),
    ],
)
def test_each_kind_of_project_hides_only_its_own_answers(world, template, hidden, told):
    admin = Member.named("admin")
    scholar = Member("scholar")
    join_project(Project.objects.get(pk=world.ids["span"]), scholar.user, "researcher")
    everything = shown_to(scholar, world)
    assert len(everything) == 4

    project = world.ids.get(template) or Team(admin, template=template).project.pk
    path = f"projects/{project}/"
    link = admin.post(path + "invitations/", role="annotator")["link"].rsplit("/", 1)[1]
    assert told in admin.get(path)["hidden_from_annotators"]
    assert told in scholar.get(f"join/{link}/")["hidden"]
    scholar.post(f"join/{link}/")
    assert everything - shown_to(scholar, world) == hidden


def test_other_roles_are_warned_of_nothing(admin):
    team = SpanTeam(admin, ["Words."])
    assert admin.get(f"join/{link_by(admin, team, 'researcher')}/")["hidden"] == ""
