import pytest

from annotations.guidelines.markdown_file import as_markdown
from annotations.guidelines.reading import as_html
from tests.support.team import Team


@pytest.fixture
def team(admin):
    return Team(admin, pages=3)


def test_a_rule_keeps_its_number_and_no_number_is_used_twice(team):
    team.publish({"text": "Rhyme"}, {"text": "Hymns"}, {"text": "Mottoes"})
    team.publish({"text": "Rhyme", "number": 1}, {"text": "Hymns", "number": 2})
    latest = team.publish({"text": "Epitaphs"}, {"text": "Hymns", "number": 2})
    assert [(rule["number"], rule["text"]) for rule in latest["rules"]] == [(2, "Hymns"), (4, "Epitaphs")]
    assert len(team.admin.get(team.path + "guidelines/", version=1)["rules"]) == 3


def test_an_annotator_sees_what_changed_since_they_last_read_them(team):
    a = team.add("a")
    team.publish({"text": "Rhyme"}, {"text": "Hymns"}, text="Read it all.\n\nBe quick.")
    a.post(team.path + "guidelines/seen/", version=1)
    team.work(a, ["PROSE"])
    team.publish({"text": "Rhyme", "number": 1}, {"text": "Psalms", "number": 2}, text="Read it all.\n\nTake care.")
    team.work(a, ["PROSE"])

    now = a.get(team.path + "guidelines/", since=a.get(team.path)["my_guidelines_seen"])
    assert [(each["before"]["text"], each["after"]["text"]) for each in now["rule_changes"]] == [("Hymns", "Psalms")]
    assert now["text_changes"] == [{"before_html": "<p>Be quick.</p>\n", "after_html": "<p>Take care.</p>\n"}]
    assert [row["guidelines"] for row in team.rows()] == [1, 2]


def test_two_editors_cannot_overwrite_each_other(team):
    team.publish(text="First")
    team.publish(text="Second", base_version=0, expect=409)
    assert "Nothing has changed" in team.publish(text="First", expect=400)["detail"]


def test_markup_in_guidelines_stays_text(team):
    typed = "<img src=x onerror=alert(1)> [go](javascript:alert(1)) ![seen](http://127.0.0.1/pixel.png)"
    shown = team.publish({"text": typed, "examples": [typed]}, text=typed)
    for html in (shown["html"], shown["rules"][0]["html"], *shown["rules"][0]["examples_html"]):
        assert "<img" not in html
        assert 'href="javascript' not in html
        assert "&lt;img src=x" in html


def test_a_rule_keeps_its_lists_on_screen_and_in_a_release(team):
    (rule,) = team.publish({"text": "Sung verse:\n- hymns\n- ballads", "examples": ["Abide with me"]})["rules"]
    assert "<ul>\n<li>hymns</li>\n<li>ballads</li>\n</ul>" in rule["html"]
    released = as_html(as_markdown(team.project.guidelines.get(), labels={}))
    assert "<p>Sung verse:</p>\n<ul>\n<li>hymns</li>\n<li>ballads</li>\n</ul>" in released


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ({"text": " ", "number": 1}, "Rule 1, text: It is empty."),
        ({"text": "Odes", "examples": ["Short", "x" * 1001]}, "New rule 2, example 2: Shorten it to 1000"),
        ({"text": "Odes", "number": 1, "examples": ["x"] * 31}, "Rule 1, examples: Keep at most 30."),
        ({"text": "Odes", "label": 10**6}, "New rule 2: its label has been deleted"),
        ({"text": "Odes", "number": 7}, "There is no rule 7."),
    ],
)
def test_a_refusal_names_the_rule(team, rule, said):
    team.publish({"text": "Rhyme"})
    assert team.publish({"text": "Hymns"}, rule, expect=400)["detail"].startswith(said)
