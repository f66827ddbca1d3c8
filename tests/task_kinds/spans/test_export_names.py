"""Any name of an annotator or a book survives a ZIP export."""

import io
import zipfile

import pytest

from cli.annotation_files import read_all
from formats.annotated.reading import Reading
from tests.support.entities import story
from tests.support.team import SpanTeam, add_book

PEOPLE = ["NOTES.txt", "annotators.csv", "ANNOTATORS.csv", "README", "x.conf", "@a+b", "@a_b", "-1", "nul"]
BOOKS = ["NOTES.txt", "LICENSE", "odes.ann"]


@pytest.mark.parametrize("export", ["conll.zip", "brat.zip", "doccano.zip"])
def test_names_like_the_exports_own_files_come_back_as_they_were(admin, tmp_path, export):
    for number, book in enumerate(BOOKS):
        add_book(book, [f"Keats {story(10 * number + page)}" for page in range(3)])
    team = SpanTeam(admin)
    held = {person: team.held_tasks(person) for person in map(team.add, PEOPLE)}
    for person, (task,) in held.items():
        team.mark(person, task, (0, 5, "PER"))
    answered = sorted((row["annotator"], "".join(row["text"].split())) for row in team.rows())
    assert len(answered) == len(PEOPLE)

    zipfile.ZipFile(io.BytesIO(admin.download(f"{team.path}export/{export}"))).extractall(tmp_path)
    (read,) = read_all(None, [tmp_path], Reading(), None)
    documents = [each for found in read.values() for each in found]
    assert sorted((each.annotator, "".join(each.text.split())) for each in documents) == answered
