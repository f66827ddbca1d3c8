"""No screen makes a query for each row."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support import files
from tests.support.team import Team, add_book, by_shape

# A change here needs a reason: is the further query needed on every look at that screen?
QUERIES = {
    "projects/": 0,
    "collections/": 0,
    "C/books/": 0,
    "C/poems/": 0,
    "P/progress/": 0,
    "P/annotations/": 0,
    "P/batches/": 0,
    "P/dashboard/": 0,
    "P/members/": 0,
    "P/agreement/": 0,
    "P/cases/": 0,
    "P/learning/": 0,
}


def test_screens_make_as_many_queries_for_many_rows_as_for_few(admin):
    team = Team(admin, pages=4, overlap_share=1)
    for size in (2, 8):
        for book in range(size):
            add_book(f"{size}-{book}", [files.verse(book), files.prose(book)])
        people = [team.add(f"person-{size}-{number}") for number in range(size)]
        team.batch(*people, pages=2 * size, overlap_share=1)
        for number, person in enumerate(people):
            team.work(person, ["BLANK" if number % 2 else by_shape] * 4)
        counts = {}
        for route in QUERIES:
            with CaptureQueriesContext(connection) as queries:
                admin.get(
                    route.replace("P/", team.path).replace("C/", f"collections/{team.project.collections.get().pk}/")
                )
            counts[route] = len(queries) - 1
        assert counts == QUERIES
