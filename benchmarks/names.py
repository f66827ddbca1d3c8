"""How much slower the index of names answers at a million mentions than at ten thousand, in CPU time.

    python -m benchmarks.names [--mentions 1000000]

The mentions are made up and written straight into the index. Their names follow Zipf's law, with one for every ten
mentions. Every reply is worked out afresh, although a site would reuse most until the index changed. In the
last rows, one page in a hundred is hidden from the reader.
"""
# ruff: noqa: PLC0415 - these modules need Django to be set up

import argparse
import time
from functools import partial
from statistics import median
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.scratch_site import scratch_site

_SMALL = 10_000
_MENTIONS_IN_A_BOOK = 1000
_MENTIONS_ON_A_PAGE = 20
_MENTIONS_IN_A_POEM = 10
_MENTIONS_IN_A_SENTENCE = 2
_PAGES_FOR_ONE_HIDDEN = 100
_PAGE_TEXT = "So Helen came to Troy. " * 20


def _project_with(admin: Any, mentions: int) -> Any:
    from django.db import connection, transaction

    from annotations.models import Project
    from corpus.models import Collection, Page
    from entities.indexing.authority import Authority
    from entities.indexing.identities import Identity
    from entities.indexing.totals import store_totals
    from entities.models import IndexedMention, Name, NameIndex
    from poems.models import Poem

    project = Project.objects.get(pk=admin.post("projects/", name=str(mentions), template="poetry-entities")["id"])
    label = project.labels.get(name="PER")
    collection = Collection.objects.create(name=str(mentions))
    NameIndex.objects.create(project=project, is_built=True)
    identities = (Identity(label=label.pk, key=f"name {rank}") for rank in range(mentions // 10))
    names = Name.objects.bulk_create(
        Name(project=project, identity=each.as_text(), label=label, is_phrase=False) for each in identities
    )
    shares = 1 / np.arange(1, len(names) + 1)
    ranks = np.random.default_rng(0).choice(len(names), mentions, p=shares / shares.sum())
    columns = [f'"{field.column}"' for field in IndexedMention._meta.fields if not field.primary_key]
    insert = f"INSERT INTO entities_indexedmention ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
    with transaction.atomic(), connection.cursor() as cursor:
        for number, of_book in enumerate(ranks.reshape(-1, _MENTIONS_IN_A_BOOK).tolist()):
            year = 1800 + 10 * (number % 10)
            length = _MENTIONS_IN_A_BOOK // _MENTIONS_ON_A_PAGE
            book = collection.books.create(identifier=str(number), year=year, page_count=length, scan_count=0)
            pages = Page.objects.bulk_create(
                Page(book=book, index=at, leaf=at + 1, width=1, height=1, text=_PAGE_TEXT) for at in range(length)
            )
            poems = Poem.objects.bulk_create(
                Poem(book=book, number=at, author=f"Poet {number}", score=1, embedded=False)
                for at in range(_MENTIONS_IN_A_BOOK // _MENTIONS_IN_A_POEM)
            )
            indexed = project.indexed_books.create(book=book, decade=str(year))
            rows = []
            for at, rank in enumerate(of_book):
                page = pages[at // _MENTIONS_ON_A_PAGE]
                poem = poems[at // _MENTIONS_IN_A_POEM].pk
                span = (indexed.pk, names[rank].pk, page.pk, 3, 8, 0, label.pk, f"Name {rank}", "model", "machine")
                rows.append((*span, page.pk, at // _MENTIONS_IN_A_SENTENCE, 0, poem, poem, str(year)))
            cursor.executemany(insert, rows)
    began = time.process_time()
    authority = Authority(project)
    for first in range(0, len(names), 200):
        store_totals(names[first : first + 200], authority)
    print(f"Counting {mentions:,} mentions took {time.process_time() - began:.1f} s.")
    return project


def _milliseconds(request: Any) -> float:
    from django.core.cache import cache

    times = []
    for _ in range(3):
        cache.clear()
        began = time.process_time()
        request()
        times.append(1000 * (time.process_time() - began))
    return median(times)


def _times(admin: Any, project: Any) -> dict[str, float]:
    from corpus.models import Page
    from entities.names.selection import Access

    commonest = project.names.get(name="Name 0").pk
    book = project.indexed_books.earliest("pk").book_id
    requests = {
        "the list": ("", {}),
        "the list, by poems": ("", {"by": "poems"}),
        "the list of one book": ("", {"book": book}),
        "a search": ("", {"q": "name 77"}),
        "by decade": ("decades/", {}),
        "the commonest name": (f"{commonest}/", {}),
        "its mentions": (f"{commonest}/mentions/", {}),
        "its poets": (f"{commonest}/counts/", {"per": "poet"}),
        "the network of one book": ("network/", {"book": book}),
        "the network of all books": ("network/", {}),
    }
    get = partial(admin.get, blind=True)
    path = f"projects/{project.pk}/names/"
    times = {name: _milliseconds(partial(get, path + route, **query)) for name, (route, query) in requests.items()}
    pages = Page.objects.filter(book__in=project.indexed_books.values("book")).order_by("pk")
    with patch.object(Access, "hidden_pages", list(pages.values_list("pk", flat=True))[::_PAGES_FOR_ONE_HIDDEN]):
        for name in ("the list", "by decade", "the network of all books"):
            route, query = requests[name]
            times[f"{name}, pages hidden"] = _milliseconds(partial(get, path + route, **query))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mentions", type=int, default=1_000_000, help="a multiple of 1,000")
    large = parser.parse_args().mentions
    with scratch_site():
        from django.conf import settings

        from api_base.commands import prepare_data_folder
        from tests.support.team import Member

        settings.ALLOWED_HOSTS = ["testserver"]
        prepare_data_folder()
        admin = Member("admin", is_superuser=True)
        few, many = (_times(admin, _project_with(admin, size)) for size in (_SMALL, large))
    print(f"{'':40}{_SMALL:>10,}{large:>12,}{'ratio':>8}")
    for name, time_of_few in few.items():
        print(f"{name:40}{time_of_few:7.0f} ms{many[name]:9.0f} ms{many[name] / time_of_few:8.1f}")


if __name__ == "__main__":
    main()
