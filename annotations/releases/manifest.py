"""A release's figures, for `manifest.json` and the data card."""

from collections import Counter, defaultdict
from dataclasses import asdict
from typing import Any

from django.db.models import Q, QuerySet

from annotations.batches.timing import longest_seconds
from annotations.core.items import items_of
from annotations.models import Release, Status
from annotations.releases.details import describe_details
from annotations.releases.gold_standard import GoldStandard
from annotations.releases.options import ReleaseOptions
from annotations.releases.snapshot import ReleaseSnapshot
from corpus.credits import describe_credits
from corpus.models import Book
from measures.effort import effort
from measures.splits import SPLITS

FORMAT_VERSION = 1

Manifest = dict[str, Any]


def describe_release(release: Release, snapshot: ReleaseSnapshot, gold: GoldStandard) -> Manifest:
    """Call this after the gold's rows have been written, since that is when labels and images are counted."""
    project = snapshot.project
    sampled = [row for row in gold.sampling_rows() if row["in_gold"]]
    return {
        "format_version": FORMAT_VERSION,
        "name": release.name,
        "project": project.name,
        "kind": project.kind,
        "seed": project.seed,
        "created_at": snapshot.format_time(release.created_at),
        "options": asdict(ReleaseOptions(**release.options)),
        "guidelines_version": snapshot.moment["guidelines"] or None,
        "labels": [
            {key: getattr(label, key) for key in ("id", "name", "description", "positive", "region")}
            for label in snapshot.labels.values()
            if not label.merged_into_id
        ],
        "splits": {split: _split_figures(gold, split) for split in SPLITS},
        "methods": gold.outcomes(in_gold=True),
        "left_out": gold.outcomes(in_gold=False),
        "people_set_aside": snapshot.moment.get("people_set_aside", 0),
        "strategies": dict(Counter(row["strategy"] for row in sampled)),
        "random_sample": sum(row["random_sample"] for row in sampled),
        "runs": {},  # filled in below by a kind whose items come from rankers' runs
        "images": len(gold.images),
        **items_of(project).manifest_fields(project, snapshot.moment, gold.pages_by_book()),
        **_effort(snapshot),
        **describe_credits(_answered_books(snapshot)),
        **({"details": describe_details(snapshot, gold.detail_counts)} if snapshot.has_details else {}),
    }


def _split_figures(gold: GoldStandard, split: str) -> dict[str, Any]:
    books = gold.pages_by_book(split)
    return {"books": len(books), "pages": books.total(), "labels": dict(gold.label_counts[split])}


def _answered_books(snapshot: ReleaseSnapshot) -> QuerySet[Book]:
    """A release holds everyone's answers, so it quotes more books than its gold does."""
    answers = snapshot.answers()
    of_pages = Q(pk__in=answers.values("task__draw__page__book"))
    of_rivals = Q(pk__in=answers.values("task__draw__candidate__rival__page__book"))
    return Book.objects.filter(of_pages | of_rivals)


def _effort(snapshot: ReleaseSnapshot) -> dict[str, Any]:
    answers = Counter[str]()
    seconds = defaultdict(list)
    timed = snapshot.answers().annotate(total_ms=snapshot.active_ms())
    for username, status, total_ms in timed.values_list("task__annotator__username", "status", "total_ms"):
        name = snapshot.author_name(username)
        answers[name] += 1
        if status == Status.LABELLED:
            seconds[name].append(total_ms / 1000)

    def figures(times: list[float]) -> dict[str, float] | None:
        spent = effort(times, longest_seconds(snapshot.project))
        return asdict(spent) if spent else None

    people = {name: {"answers": answers[name], "seconds_per_page": figures(seconds[name])} for name in sorted(answers)}
    return {"people": people, "seconds_per_page": figures([time for times in seconds.values() for time in times])}
