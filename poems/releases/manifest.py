"""A poetry release's figures, for `manifest.json` and the data card."""

from collections import Counter, defaultdict
from dataclasses import asdict
from typing import Any

from django.db.models import Count
from django.utils import timezone

from corpus.credits import describe_credits
from poems.export.corpus import PoetryCorpus
from poems.export.reading import read_poems_of_corrected_books

FORMAT_VERSION = 1

Manifest = dict[str, Any]


def describe_corpus(corpus: PoetryCorpus) -> Manifest:
    poems = corpus.poems
    books = corpus.collection.books
    unchecked = poems.filter(checked_by=None)
    authors = poems.exclude(author="").values_list("author_source").annotate(Count("pk"))
    return {
        "format_version": FORMAT_VERSION,
        **asdict(corpus.publication),
        "collection": corpus.collection.name,
        "created_on": timezone.now().date().isoformat(),
        "filters": {name: value for name, value in corpus.filters.items() if value != ""},
        "selection": corpus.selection(),
        "counts": asdict(corpus.counts()),
        "excerpts": poems.filter(excerpt=True).count(),
        "unchecked_by_finder": dict(unchecked.values_list("book__finding__model").annotate(Count("pk"))),
        "changed_since_check": unchecked.filter(changed_since_check=True).count(),
        "authors": dict(authors),
        "books_not_searched": books.filter(finding=None).count(),
        "books_not_compared": poems.filter(book__finding__clustered=False).values("book").distinct().count(),
        **_peoples_work(corpus),
        **describe_credits(books.filter(pk__in=poems.values("book"))),
    }


def _peoples_work(corpus: PoetryCorpus) -> Manifest:
    people: dict[str, Counter[str]] = defaultdict(lambda: Counter(corrected=0, checked=0))
    corrected_unchecked = 0
    for exported in read_poems_of_corrected_books(corpus):
        for person in exported.corrected_by:
            people[person]["corrected"] += 1
        if exported.check:
            people[exported.check.person]["checked"] += 1
        elif exported.corrected_by:
            corrected_unchecked += 1
    return {"corrected_unchecked": corrected_unchecked, "people": {name: dict(people[name]) for name in sorted(people)}}
