"""A span project whose model trains in seconds."""

from ner_model.recipes import RECIPES
from tests.support.entities import QUICK, spans_in, story
from tests.support.team import SpanTeam, add_book


def team_with_a_quick_model(admin, monkeypatch):
    """It has five books of stories, and trains after 15 answers."""
    monkeypatch.setitem(RECIPES, "thesis", QUICK)
    for book in range(5):
        add_book(f"book-{book}", [story(10 * book + page, 8) for page in range(8)])
    team = SpanTeam(admin)
    admin.patch(team.path + "entities/plan/", recipe="thesis", retrain_every=15)
    return team


def label_stories(team, pages, change=lambda spans: spans):
    """Mark the right spans, or what `change` makes of them. Returns the tasks."""
    done = []
    for _ in range(pages):
        done += team.held_tasks(team.admin)
        team.mark(team.admin, done[-1], *change(spans_in(done[-1]["page"]["text"])))
    return done
