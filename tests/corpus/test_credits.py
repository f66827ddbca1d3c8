import io
import json
import zipfile

from corpus.models import Book
from tests.support.poem_editing import add_anthology
from tests.support.releases import opened, release
from tests.support.team import Team, add_book, by_shape, run_jobs

TERMS = {"credit": "The <Town> | Library", "rights": "https://rights.example/by"}
IN_A_CARD = r"| The \<Town\> \| Library | https://rights.example/by |"


def credited_books(bundle):
    assert IN_A_CARD in bundle.read("README.md").decode()
    (row,) = json.loads(bundle.read("manifest.json"))["credits"]
    assert row.items() >= TERMS.items()
    return row["books"]


def test_a_projects_release_credits_the_books_that_it_quotes(admin):
    add_book("odes", ["An ode"])
    team = Team(admin)
    team.finish(team.add("ann"), by_shape)
    add_book("unread", ["A hymn"])
    Book.objects.update(**TERMS)
    assert credited_books(opened(team, release(team, "v1", unfinished=True))) == ["odes"]


def test_a_poetry_release_credits_its_books(admin):
    book = add_anthology()
    Book.objects.update(**TERMS)
    route = f"collections/{book.collection_id}/releases/"
    made = admin.post(route, name="v1")
    run_jobs()
    bundle = zipfile.ZipFile(io.BytesIO(admin.download(f"{route}{made['id']}/download/")))
    assert credited_books(bundle) == [book.identifier]
