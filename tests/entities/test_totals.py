"""Subtracting what a reader may not see gives the same counts as counting what they may."""

from random import Random

import pytest

from annotations.blindness.viewer import Viewer
from corpus.models import Book, Page
from entities.indexing.authority import Authority
from entities.indexing.identities import Identity
from entities.indexing.totals import COUNTS, store_totals
from entities.models import IndexedMention, Name
from entities.models.index import Measure, MentionSource, Sources
from entities.names import totals
from entities.names.selection import Access, Filters, Selection
from entities.names.totals import Totals
from tests.support.names import NamesTeam
from tests.support.team import add_book


@pytest.fixture
def access(admin):
    """To an index of random mentions, with some pages and one book hidden."""
    for number in range(4):
        add_book(f"book {number}", ["so"] * 4)
    project = NamesTeam(admin).project
    label = project.labels.first().pk
    names = [
        project.names.create(identity=Identity(label=label, key=f"{n}").as_text(), label_id=label, is_phrase=False)
        for n in range(25)
    ]
    random = Random(0)
    mentions = []
    for number, book in enumerate(Book.objects.order_by("pk")):
        decade = f"18{number % 2}0"
        indexed = project.indexed_books.create(book=book if number else None, decade=decade)
        pages = list(book.pages.values_list("pk", flat=True))
        for name in random.choices(names, [1 / rank for rank in range(1, 26)], k=50):
            work = random.choice([None, *range(1, 8)])
            fixed = {"start": 0, "end": 2, "text_version": 0, "label_id": label, "sentence": 0, "chapter": 0}
            mentions.append(
                IndexedMention(
                    indexed=indexed,
                    name=name,
                    words=f"Name {name.pk}",
                    page_id=random.choice(pages),
                    follows_page=random.choice(pages),
                    source=random.choice(MentionSource.values),
                    placed_by=random.choice(["link", "machine"]),
                    poem_id=work and 10 * number + work,
                    work=work,
                    decade=decade,
                    **fixed,
                )
            )
    IndexedMention.objects.bulk_create(mentions)
    store_totals(names, Authority(project))
    access = Access(Viewer(project, admin.user, blind=True))
    access.hidden_pages = list(Page.objects.order_by("pk").values_list("pk", flat=True))[::5]
    return access


def counted(selection, by):
    rows = selection.mentions().values("name_id").annotate(**COUNTS).filter(**{f"{by}__gt": 0})
    return list(rows.order_by(f"-{by}", "-mentions", "name__name"))


def only_counts(rows):
    return [{field: row[field] for field in ("name_id", *COUNTS)} for row in rows]


def test_every_ranking_is_that_of_the_mentions_that_may_be_seen(access):
    for filters in (Filters(), Filters(Sources.GOLD_AND_PEOPLE), Filters(decade="1810")):
        selection = Selection(access, filters)
        found = Totals(selection)
        for by in Measure:
            expected = counted(selection, by)
            assert found.count(by) == len(expected) < Name.objects.count()
            for limit in (1, 4, None):
                assert only_counts(found.ranked(by, limit)) == expected[:limit]
        everything = found.of(list(Name.objects.values_list("pk", flat=True)))
        by_name = sorted(counted(selection, Measure.MENTIONS), key=lambda row: row["name_id"])
        assert sorted(everything, key=lambda row: row["name_id"]) == by_name


@pytest.mark.parametrize("cause", ["most are hidden", "the totals are stale"])
def test_mentions_are_counted_where_subtracting_would_not_do(access, monkeypatch, cause):
    if cause == "most are hidden":
        monkeypatch.setattr(totals, "_ALWAYS_SUBTRACTED", 0)
    else:
        IndexedMention.objects.filter(page__in=access.hidden_pages).delete()
        Name.objects.update(is_stale=True)
    selection = Selection(access, Filters())
    assert only_counts(Totals(selection).ranked(Measure.POEMS)) == counted(selection, Measure.POEMS)
