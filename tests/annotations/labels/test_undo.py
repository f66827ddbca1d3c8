from tests.support.team import SpanTeam, Team, import_answers
from tests.support.undoing import operations, undo


def label_path(team, name):
    return f"{team.path}labels/{team.labels[name]}/"


def merge(team, name, into):
    team.admin.post(label_path(team, name) + "merge/", into=team.labels[into])


def labels_of(team):
    return team.admin.get(team.path)["labels"]


def test_a_merge_is_undone_except_for_answers_given_since(admin):
    team = Team(admin, pages=3)
    team.publish({"text": "Songs.", "label": team.labels["LYRICS"]})
    song, _ = team.work(admin, ["LYRICS", "PROSE"])
    team.decide(song, "LYRICS")
    before = labels_of(team), team.report("guidelines")["rules"], team.case(song)["gold"]
    merge(team, "LYRICS", "PROSE")
    team.work(admin, ["PROSE"])
    assert operations(team)[0]["summary"] == "Merged the label LYRICS into PROSE."

    undo(team)
    assert [row["label"] for row in team.rows()] == ["LYRICS", "PROSE", "PROSE"]
    assert (labels_of(team), team.report("guidelines")["rules"], team.case(song)["gold"]) == before


def test_merges_are_undone_from_the_last_to_the_first(admin):
    team = SpanTeam(admin, ["Keats ran"])
    team.mark(admin, team.held_tasks(admin)[0], (0, 5, "PER"), (0, 5, "LOC"), (6, 9, "ORG"))
    before = team.marked(), labels_of(team)
    merge(team, "PER", "LOC")
    merge(team, "LOC", "ORG")
    assert "LOC has since been merged into ORG" in undo(team, 1, expect=409)["detail"]
    undo(team, 0)
    undo(team, 1)
    assert (team.marked(), labels_of(team)) == before


def test_a_merged_labels_name_makes_a_new_label(admin):
    team = SpanTeam(admin, ["Keats ran"])
    merge(team, "PER", "LOC")
    merge(team, "ORG", "LOC")
    made = admin.post(team.path + "labels/", name="PER")
    assert (made["name"], made["id"] in team.labels.values()) == ("PER", False)
    import_answers(team, {"a.tsv": "Rome\tB-ORG\n"})
    assert team.marked() == {"imported": [("Rome", "ORG")]}
    assert "already has a label PER" in undo(team, 2, expect=409)["detail"]


def test_a_restored_label_has_its_key_again_or_a_free_one(admin):
    team = Team(admin, pages=1)
    key = admin.patch(label_path(team, "POETRY"))["key"]
    admin.patch(label_path(team, "POETRY"), archived=True)
    assert admin.patch(label_path(team, "POETRY"), archived=False)["key"] == key
    admin.patch(label_path(team, "POETRY"), archived=True)
    admin.patch(label_path(team, "PROSE"), key=key)
    assert admin.patch(label_path(team, "POETRY"), archived=False)["key"] not in ("", key)


def test_only_a_label_that_lies_on_whole_lines_can_become_one_of_whole_lines(admin):
    team = SpanTeam(admin, ["Keats ran\nfar away"])
    team.mark(admin, team.held_tasks(admin)[0], (0, 5, "PER"), (10, 18, "MISC"))
    assert "“Keats”" in admin.patch(label_path(team, "PER"), 409, region=True)["detail"]
    assert admin.patch(label_path(team, "MISC"), region=True)["region"]


def test_an_answer_with_a_label_deleted_meanwhile_is_saved_whole(admin):
    team = SpanTeam(admin, ["Keats ran"])
    task = team.held_tasks(admin)[0]
    admin.send("delete", label_path(team, "LOC"))
    assert "LOC" not in [label["name"] for label in labels_of(team)]
    team.mark(admin, task, (0, 5, "PER"), (6, 9, "LOC"))
    assert team.marked() == {"admin": [("Keats", "PER"), ("ran", "LOC")]}
    assert [label["name"] for label in labels_of(team) if label["archived"]] == ["LOC"]


def test_deleting_a_label_is_undone(admin):
    team = Team(admin, pages=1)
    before = labels_of(team)
    admin.send("delete", label_path(team, "LYRICS"))
    undo(team)
    assert labels_of(team) == before
