"""No screen makes a query for each row."""

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from jobs.models import Job, Queue
from jobs.running import drain
from tests.support import files
from tests.support.poems import FERRY, set_in
from tests.support.team import Team, add_book, by_shape

# A change here needs a reason: is the further query needed on every look at that screen?
QUERIES = {
    "projects/": 9,
    "collections/": 2,
    "C/books/": 5,
    "C/poems/": 13,
    "P/progress/": 17,
    "P/annotations/": 9,
    "P/batches/": 7,
    "P/dashboard/": 10,
    "P/members/": 4,
    "P/agreement/": 19,
    "P/cases/": 33,
    "P/learning/": 14,
}


def test_screens_make_as_many_queries_for_many_rows_as_for_few(admin):
    team = Team(admin, pages=4, overlap_share=1)
    for size in (2, 8):
        for book in range(size):
            add_book(f"{size}-{book}", [set_in(FERRY), files.verse(book)])
        people = [team.add(f"person-{size}-{number}") for number in range(size)]
        team.batch(*people, pages=2 * size, overlap_share=1)
        for number, person in enumerate(people):
            team.work(person, ["BLANK" if number % 2 else by_shape] * 4)
        while Job.objects.filter(queue=Queue.IMPORTS, finished_at=None).update(not_before=timezone.now()):
            drain(Queue.IMPORTS)
        counts = {}
        for route in QUERIES:
            with CaptureQueriesContext(connection) as queries:
                admin.get(
                    route.replace("P/", team.path).replace("C/", f"collections/{team.project.collections.get().pk}/")
                )
            counts[route] = len(queries)
        assert counts == QUERIES
