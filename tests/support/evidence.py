"""Small projects whose sources of suggestions are word lists, or predictions that a test stores itself."""

from active_learning.models import Suggester, SuggesterPrediction
from active_learning.suggesting.sources import source_of
from tests.support.team import run_jobs


def add_word_list(team, name, entries, **fields):
    """`entries` gives each text's label. Returns the source's key."""
    text = "\n".join(f"{words}\t{label}" for words, label in entries.items())
    added = team.admin.post(team.path + "suggesters/", source="word_list", name=name, text=text, **fields)
    run_jobs()
    return f"suggester:{added['id']}"


def add_page_labels(team, name, labels):
    """A suggester that was imported from a file. `labels` gives the name of each page's label, by the page's id."""
    suggester = Suggester.objects.create(
        project=team.project, source="file", name=name, position=1, labels=list(team.labels), label_map=team.labels
    )
    version = source_of(suggester).version(suggester)
    SuggesterPrediction.objects.bulk_create(
        SuggesterPrediction(suggester=suggester, page_id=page, version=version, text_version=0, label=label)
        for page, label in labels.items()
    )
    return f"suggester:{suggester.pk}"


def span_of(task, words, label):
    start = task["page"]["text"].index(words)
    return start, start + len(words), label


def suggestions(team, member, task):
    return member.get(f"{team.path}tasks/{task['id']}/suggestions/")


def read_gold(team):
    team.admin.post(team.path + "sources/read-gold/")
    run_jobs()


def scores(team, member=None, **query):
    """The table, with its rows by name."""
    table = (member or team.admin).get(team.path + "sources/scores/", **query)
    return table | {row["name"]: row for row in table["sources"]}


def counts(row):
    """Gold, predicted and correct."""
    return row["figures"] and (row["figures"]["gold"], row["figures"]["predicted"], row["figures"]["correct"])
