"""From a plain text to groups of names, and correcting them."""

from entities.models import Name
from tests.support.entities import tiny_bert
from tests.support.names import NamesTeam
from tests.support.team import add_book, run_jobs

TEXT = "so Tom Sawyer ran , and Tom hid , and Tom slept\nwhile Huck met Finny"


def test_a_ready_tagger_needs_no_labels_and_no_model(admin, settings, tmp_path):
    settings.NER_TAGGERS = [tiny_bert(tmp_path, ["O", "B-LOC", "I-PER"])]
    team = NamesTeam(admin, ["Tom Sawyer"], template="spans")
    tagging = {"collection": team.project.collections.get().pk}
    admin.post(team.path + "entities/names/", 400, ready_tagger="somebody/else", **tagging)
    admin.post(team.path + "entities/names/", ready_tagger=settings.NER_TAGGERS[0], **tagging)
    assert team.counts(sources="model") == {"Tom Sawyer": 1}
    assert [label.name for label in team.project.labels.all()] == ["LOC", "PER"]
    assert team.read("index/")["taggers"] == settings.NER_TAGGERS
    assert team.report("entities/names")["tagged_by"] == []


def test_a_split_and_a_merge_outlast_tagging_and_can_be_undone(admin):
    team = NamesTeam(admin, [TEXT])
    team.tag("book")
    by_machine = team.counts()
    assert by_machine == {"Tom": 3, "Huck": 1, "Finny": 1}
    operations = [team.move("Tom", wordings=["tom"]), team.move("Finny", to="Huck")]
    assert team.counts() == {"Tom": 2, "Tom Sawyer": 1, "Huck": 2}
    team.tag("book")
    assert team.counts() == {"Tom": 2, "Tom Sawyer": 1, "Huck": 2}
    wordings = team.read(f"{team.names()['Tom']['id']}/")["wordings"]
    assert wordings == [{"words": "Tom", "mentions": 2, "linked": 0, "corrected": 2}]
    for operation in operations:
        admin.post(f"{team.path}operations/{operation['id']}/undo/")
    assert team.counts() == by_machine


def test_namesakes_in_two_books_can_be_told_apart(admin):
    add_book("other", ["so Elizabeth died"])
    team = NamesTeam(admin, ["so Elizabeth met Elizabeth"])
    team.tag("book", "other")
    assert team.counts() == {"Elizabeth": 3}
    team.move("Elizabeth", wordings=["Elizabeth"], book=team.project.books.get(identifier="other").pk)
    assert [(each["name"], each["mentions"]) for each in team.read()["names"]] == [("Elizabeth", 2), ("Elizabeth", 1)]


def test_a_wording_stays_under_the_other_name_that_it_has_in_the_book(admin):
    team = NamesTeam(admin, ["so Mary Morison met Mary Morison and Mary\nand Mary met Jean"])
    run_jobs()
    book = team.project.books.get()
    book.poems.all().delete()
    for line in (0, 1):  # each poem is grouped by itself
        poem = book.poems.create(number=line + 1, score=1, embedded=False)
        poem.parts.create(page=book.pages.get(), lines=[line], title_lines=[])
    team.tag("book")
    assert team.counts() == {"Mary Morison": 3, "Mary": 1, "Jean": 1}
    team.move("Mary Morison", to="Jean")
    assert team.counts() == {"Jean": 4, "Mary": 1}


def test_a_title_outside_the_span_is_part_of_the_wording(admin):
    team = NamesTeam(admin, ["so Mr. Bennet met Mrs. Bennet"])
    (task,) = team.held_tasks(admin)
    team.mark(admin, task, (7, 13, "PER"), (23, 29, "PER"))
    assert team.counts() == {"Mr. Bennet": 1, "Mrs. Bennet": 1}


def test_what_cannot_be_corrected_is_refused(admin):
    team = NamesTeam(admin, [TEXT])
    team.link(admin, Huck=team.entity("Huckleberry"))
    assert "authority list" in team.move("Huckleberry", 400, to="Tom")["detail"]
    assert "no such unlinked" in team.move("Huckleberry", 409, wordings=["Huck"])["detail"]
    assert "Leave at least one" in team.move("Finny", 400, wordings=["Finny"])["detail"]
    team.move("Tom", 400, to="Tom")
    names = team.names()
    for status in (200, 409):  # as after a double click
        admin.post(f"{team.path}names/{names['Finny']['id']}/move/", status, to=names["Huckleberry"]["id"])
    run_jobs()
    assert team.counts() == {"Tom": 3, "Huckleberry": 2}


def test_a_project_is_deleted_with_its_index_and_corrections(admin):
    team = NamesTeam(admin, [TEXT])
    team.tag("book")
    team.move("Finny", to="Huck")
    admin.send("delete", team.path)
    run_jobs()
    assert not Name.objects.exists()
