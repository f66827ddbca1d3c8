"""A page project that looks for poetry."""

from tests.support.files import prose
from tests.support.poems import FERRY, set_in
from tests.support.team import Team, add_book, run_jobs


def truth(page):
    return "POETRY" if "ferry" in page["text"] else "PROSE"


def label(team, pages, choose=truth):
    team.batch(team.admin, source="filter", pages=pages)
    done = team.finish(team.admin, choose)
    run_jobs()
    return done


def team_with_verse(admin, books, pages):
    """Every fifth page is verse."""
    for book in range(books):
        add_book(f"b{book}", [prose(f"{book}/{page}") if page % 5 else set_in(FERRY) for page in range(pages)])
    team = Team(admin, batches_only=True)
    run_jobs()
    return team
