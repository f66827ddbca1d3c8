import pytest

from tests.support.details import DetailTeam
from tests.support.releases import opened, release
from tests.support.team import Team


@pytest.fixture
def team(admin):
    team = DetailTeam(admin)
    info = admin.get(team.path)
    role, invoked = (each["id"] for each in info["attributes"])
    team.publish(
        {"text": "General"},
        {"text": "Of PER", "label": team.labels["PER"]},
        {"text": "Of links", "linking": True},
        {"text": "Of role", "attribute": role},
        {"text": "Of invoked", "attribute": invoked},
        {"text": "Of children", "relation_label": info["relation_labels"][0]["id"]},
    )
    return team


def test_practice_shows_the_rules_of_the_details_that_differ(team, admin):
    team.decide(team.save(admin, role="speaker"), spans=team.spans(role="speaker"), known=True)

    def shown(name, **details):
        member = team.add(name)
        team.batch(member, source="practice")
        task = team.save(member, **details)
        return [rule["text"] for rule in member.get(f"{team.path}tasks/{task['id']}/lesson/")["rules"]]

    assert shown("a", role="speaker") == ["General"]
    assert shown("b", link="leda", role="addressee") == ["General", "Of links", "Of role"]
    assert shown("c", relation="", role="speaker", invoked=True) == ["General", "Of invoked", "Of children"]


def test_the_released_guidelines_describe_attributes_and_relations(team, admin):
    team.save(admin)
    admin.patch(team.role, description="<b>Who</b> speaks")
    text = opened(team, release(team, "v1")).read("guidelines.md").decode()
    headings = [line[3:] for line in text.splitlines() if line.startswith("## ")]
    assert headings == ["All labels", "PER", "Linking", "Attribute: role", "Attribute: invoked", "Relation: child of"]
    assert "\\<b\\>Who\\</b\\> speaks\n\nOne of: speaker, addressee.\n\n### Include\n\n- **Rule 4.** Of role" in text
    assert "From child to parent" in text


def test_a_rule_is_about_one_thing_of_its_own_project(team, admin):
    assert "by a rule" in admin.send("delete", team.role, 409)["detail"]
    team.publish({"text": "Both", "linking": True, "label": team.labels["PER"]}, expect=400)
    other = Team(admin)
    other.publish({"text": "Theirs", "attribute": team.project.attributes.first().pk}, expect=400)
    other.publish({"text": "No links here", "linking": True}, expect=400)


def test_a_project_with_such_rules_can_be_deleted(team, admin):
    team.define("attributes", name="slip", type="flag")
    admin.send("delete", team.define("attributes", name="another", type="flag"))
    admin.send("delete", team.path)
    admin.get(team.path, 404)
