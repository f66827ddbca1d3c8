"""Linking every like mention in a book."""

from annotations.models import Task
from tests.support.linking import LinkTeam, answered_links, drafted_links


class Linking:
    def __init__(self, team, task, entity, words="Helen"):
        self.team = team
        self.path = team.authority + "like-mentions/"
        self.choice = {"task": task["id"], "words": words, "label": team.labels["PER"], "link": entity["link"]}

    def preview(self):
        return self.team.ann.get(self.path, **self.choice)["mentions"]

    def apply(self, mentions, member=None, expect=None):
        chosen = [{name: each[name] for name in ("task", "start", "end", "text_version", "link")} for each in mentions]
        return (member or self.team.ann).post(self.path, expect, mentions=chosen, **self.choice)

    def undo(self, done, member=None, expect=None):
        return (member or self.team.ann).post(f"{self.path}{done['operation']}/undo/", expect)


def suggested(team, member, task):
    spans = member.get(f"{team.path}tasks/{task['id']}/suggestions/")["spans"]
    return [(task["page"]["text"][span["start"] : span["end"]], span["link"]) for span in spans]


def test_the_chosen_mentions_in_ones_own_answers_and_drafts_are_linked_and_unlinked_in_one_step(team):
    helen, poe = team.share("Helen"), team.share("Poe's Helen")
    tasks = team.tasks(team.ann)
    bobs = team.tasks(team.bob)[1]
    team.link(team.bob, bobs, {"Helen": None})
    team.link(team.ann, tasks[1], {"Helen": None, "HELEN": poe}, comment="Hard")
    team.draft(team.ann, tasks[2], {"Nell": None, "Helen": None})
    linking = Linking(team, tasks[0], helen)
    preview = linking.preview()
    assert [(each["text"]["words"], each["link"], each["in_draft"]) for each in preview] == [
        ("Helen", "", False),
        ("HELEN", poe["link"], False),
        ("Helen", "", True),
    ]
    assert preview[1]["text"]["before"] == "Helen wept and "

    done = linking.apply([preview[0], preview[2], preview[0] | {"task": bobs["id"]}])
    assert (done["linked"], done["left"]) == (2, 1)
    assert linking.apply([preview[0], preview[2]]) == {"linked": 0, "left": 2, "operation": None}
    assert answered_links(tasks[1]) == [helen["link"], poe["link"]]
    assert drafted_links(tasks[2]) == ["", helen["link"]]
    assert answered_links(bobs) == [""]
    latest = Task.objects.get(pk=tasks[1]["id"]).latest
    assert (latest.revision, latest.comment) == (2, "Hard")
    assert Task.objects.filter(latest__isnull=False).count() == 2

    linking.undo(done, team.bob, expect=404)
    assert linking.undo(done)["taken_back"] == {"link": 2}
    assert answered_links(tasks[1]) == ["", poe["link"]]
    assert drafted_links(tasks[2]) == ["", ""]
    assert all(not link for _, link in suggested(team, team.ann, tasks[3]))


def test_a_link_is_replaced_only_if_it_is_the_one_that_the_preview_showed(team):
    helen, poe, nell = map(team.share, ("Helen", "Poe's Helen", "Nell"))
    tasks = team.tasks(team.ann)
    team.link(team.ann, tasks[1], {"Helen": poe, "HELEN": poe})
    linking = Linking(team, tasks[0], helen)
    preview = linking.preview()
    team.link(team.ann, tasks[1], {"Helen": poe, "HELEN": nell}, base_revision=1)
    team.link(team.ann, tasks[3], {})
    last_step = team.ann.get(team.path + "last-step/")
    assert linking.apply(preview)["linked"] == 1
    assert team.ann.get(team.path + "last-step/") == last_step
    assert answered_links(tasks[1]) == [helen["link"], nell["link"]]


def test_mentions_follow_a_correction_of_their_page(team):
    helen = team.share("Helen")
    tasks = team.tasks(team.ann)
    team.link(team.ann, tasks[3], {"Helen": None})
    linking = Linking(team, tasks[0], helen)
    preview = linking.preview()
    lines = [{"line": 0, "text": "At long last Helen left."}]
    team.admin.post(f"pages/{tasks[3]['page']['id']}/lines/", base_version=0, lines=lines)
    done = linking.apply(preview)
    assert list(Task.objects.get(pk=tasks[3]["id"]).latest.spans.values_list("start", "link")) == [(13, helen["link"])]
    linking.undo(done)
    assert answered_links(tasks[3]) == [""]


def test_the_choice_is_suggested_on_unanswered_pages_to_its_author_alone(admin):
    team = LinkTeam(admin, ["Will Gray came.", "Will will go, and WILL GRAY too, with Wi-\nll."], overlap_share=1)
    will, gray, other = map(team.share, ("Will", "Will Gray", "William"))
    first, second = team.tasks(team.ann)
    Linking(team, first, will, "Will").apply([])
    Linking(team, first, gray, "Will Gray").apply([])
    team.link(team.ann, first, {"Will Gray": gray})
    expected = [("Will", will["link"]), ("WILL GRAY", gray["link"]), ("Wi-\nll", will["link"])]
    assert suggested(team, team.ann, second) == expected
    team.admin.patch(team.path + "entities/plan/", suggest_on_overlap=True)
    assert suggested(team, team.ann, second) == expected
    assert all(not link for _, link in suggested(team, team.bob, team.tasks(team.bob)[1]))
    team.admin.post(f"{team.authority}{will['id']}/merge/", into=other["id"])
    shown = team.ann.get(f"{team.path}tasks/{second['id']}/suggestions/")["spans"]
    assert shown[0]["link"] == other["link"]
    team.link(team.ann, second, {}, suggested=shown)
    assert Task.objects.get(pk=second["id"]).suggestion_tallies.get().shown == 3


def test_ones_own_linkings_are_listed_until_they_are_undone(team):
    helen = team.share("Helen of Troy")
    tasks = team.tasks(team.ann)
    team.link(team.ann, tasks[1], {"Helen": None, "HELEN": None})
    linking = Linking(team, tasks[0], helen)
    preview = linking.preview()
    linking.choice["remember"] = False
    linking.apply(preview)
    Linking(team, tasks[0], helen, words="Nell").apply([])
    assert team.bob.get(team.authority + "linkings/") == []

    listed = team.ann.get(team.authority + "linkings/")
    assert [(each["words"], each["link"], each["mentions"], each["remembered"]) for each in listed] == [
        ("Nell", helen["link"], 0, True),
        ("Helen", helen["link"], 2, False),
    ]
    linking.undo(listed[1])
    assert answered_links(tasks[1]) == ["", ""]
    assert team.ann.get(team.authority + "linkings/") == listed[:1]
