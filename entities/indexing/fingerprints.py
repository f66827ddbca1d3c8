"""Telling which books have changed since they were indexed, from a few sums over each."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, F, Max, Q, QuerySet, Sum

from annotations.models import LABELLED_WORK, Feedback, Label, Project
from corpus.models import Book, TextVersion
from entities.models import NameIndex
from formats.digests import text_digest
from poems.models import Poem

_VERSION = 2  # raise it when books would be indexed differently, so that existing sites index them again


def fingerprints(project: Project, index: NameIndex) -> dict[int, str]:
    """By book, for each that has an answer, gold or a model's mentions."""
    answered = project.tasks.filter(LABELLED_WORK)
    decided = project.draws.filter(gold__set_aside=False)
    sent_back = Feedback.objects.filter(draw__project=project).exclude(comment="")
    of_people = _by_book(
        answers=answered.values_list("draw__book").annotate(Count("pk"), Sum("latest")),
        gold=decided.values_list("book").annotate(Count("pk"), Sum("gold")),
    )
    imported = project.machine_answers.values_list("page__book").annotate(Count("pk"), Max("pk"))
    of_model = _by_book(tagging=project.tagged_books.values_list("book", "pk"), imported=imported)

    books = Book.objects.filter(
        Q(pk__in=answered.values("draw__book"))
        | Q(pk__in=decided.values("book"))
        | Q(pk__in=project.tagged_books.values("book"))
        | Q(pk__in=project.machine_answers.values("page__book"))
    )
    poems = Poem.objects.filter(book__in=books).values_list("book")
    of_book = _by_book(
        year=books.values_list("pk", "year"),
        text=TextVersion.objects.filter(page__book__in=books).values_list("page__book").annotate(Max("pk")),
        poems=poems.annotate(Count("pk"), Max("pk"), works=Sum(F("work") * F("pk"))),
        parts=project.page_parts.values_list("page__book").annotate(Count("pk"), Max("pk")),
        sent_back=sent_back.values_list("draw__book").annotate(Max("pk")),
        corrections=project.group_corrections.values_list("book").annotate(Count("pk"), Max("pk")),
    )

    unusual = Q(merged_into__isnull=False) | Q(deleted=True) | Q(region=True)
    labels = list(Label.with_deleted.filter(unusual, project=project).values_list("pk", "merged_into", "deleted"))
    details = [index.link_changes, list(project.relation_labels.order_by("pk").values_list("pk", "name"))]
    # A machine's answers give their labels by name.
    label_names = list(project.labels.order_by("pk").values_list("pk", "name", "archived"))
    found = {}
    for book in sorted(of_people.keys() | of_model.keys()):
        of_answers = [of_people[book], details] if book in of_people else []
        of_imports = label_names if "imported" in of_model[book] else []
        found[book] = text_digest(repr([_VERSION, labels, of_book[book], of_model[book], of_answers, of_imports]))
    return found


def _by_book(**rows_by_name: QuerySet[Any, Any]) -> dict[int, dict[str, list[Any]]]:
    """Each row starts with a book's id."""
    found: dict[int, dict[str, list[Any]]] = defaultdict(dict)
    for name, rows in rows_by_name.items():
        for book, *values in rows:
            found[book][name] = values
    return found
