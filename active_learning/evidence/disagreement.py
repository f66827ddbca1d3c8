"""Ranking undrawn pages by how far a project's sources disagree on them."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations
from statistics import fmean

from django.db.models import QuerySet
from more_itertools import chunked

from active_learning.evidence.drawing import DISAGREEMENT
from active_learning.evidence.marks import Marker, Marks, with_labels
from active_learning.models import EntityModel, ModelVersion, PageDisagreement
from active_learning.suggesting.runs import KnownNamesRun, SourceRun, runs_of
from active_learning.tagger.reserved_books import unreserved_books
from annotations.core.locking import locked
from annotations.core.snapshot import Snapshot
from annotations.models import SERVED, PoolPage, Project
from annotations.queue.draws import drawable_pages, page_hash
from corpus.models import Page

SAMPLE_PAGES = 200
_NEW_PAGES_PER_DRAW = 5
_MOST_RANKED = 1000
_PAGES_AT_ONCE = 500
_SMOOTHING = 2  # so that one stray span does not outrank a page full of conflicts


def competing_runs(project: Project) -> list[SourceRun]:
    """Known names are left out, since their silence on a new name is no opinion. One source alone has no rival."""
    runs = [run for run in runs_of(project) if run.enabled and not isinstance(run, KnownNamesRun)]
    return runs if len(runs) > 1 else []


def read_sample(project: Project, runs: Sequence[SourceRun]) -> bool:
    """Ask the sources that cost nothing to read the same undrawn pages. Returns whether any is reading."""
    readers = [run for run in runs if run.can_read and not run.is_metered]
    # Asking again would cut short a failing source's pause, and retry the pages that it has given up on.
    working = [run for run in readers if not (run.suggester and run.suggester.failures)]
    sample = _sample(project, runs) if working else []
    for run in working:
        known = set(run.pages_read().filter(page__in=sample))
        if run.suggester:
            known.update(run.suggester.waiting_pages.filter(page__in=sample).values_list("page", flat=True))
        if not run.is_reading() and (new := [page for page in sample if page not in known]):
            run.request(new)
    return any(run.is_reading() for run in working)


def _sample(project: Project, runs: Sequence[SourceRun]) -> list[int]:
    """Pages from the far end of the random order. It moves on as pages are drawn, so there are always new ones."""
    pages = _allowed_pages(project, runs).order_by("-rank").values_list("page", flat=True)
    passed = _NEW_PAGES_PER_DRAW * project.draws.filter(SERVED, strategy=DISAGREEMENT).count()
    return list(pages[: passed + SAMPLE_PAGES])[-SAMPLE_PAGES:]


def _allowed_pages(project: Project, runs: Sequence[SourceRun]) -> QuerySet[PoolPage]:
    """Where the project's own model has a say, the books that are kept for testing it are left out too."""
    pages = drawable_pages(project)
    if not any(run.is_own_model for run in runs):
        return pages
    books = set(project.books.values_list("identifier", flat=True))
    return pages.exclude(page__book__identifier__in=books - unreserved_books(project, books))


def rank_pages(project: Project, runs: Sequence[SourceRun], keep_unread: bool) -> int:
    """Store the score of each page on which sources disagree. Returns how many are stored.

    With `keep_unread`, a page keeps its old score until two sources have read it anew, as after a retraining.
    """
    pages = Page.objects.defer("layout").in_bulk(_read_by_several(project, runs))
    marker = Marker(Snapshot.of(project), pages.values())
    read = [(run, marker.labels_of(run), marker.of_run(run, pages.keys())) for run in runs]
    model_number = _model_number(project)
    rows = []
    for page in pages:
        readers = [run for run, _, found in read if page in found]
        if score := disagreement([(labels, found[page].marks) for _, labels, found in read if page in found]):
            names = ", ".join(run.name for run in readers)
            version = model_number if any(run.is_own_model for run in readers) else None
            rows.append(
                PageDisagreement(project=project, page_id=page, score=score, sources=names, model_version=version)
            )
    with locked(project):
        outdated = project.disagreements.filter(page__in=pages) if keep_unread else project.disagreements.all()
        outdated.delete()
        remaining = set(project.pool.filter(page__in=pages).values_list("page", flat=True))
        PageDisagreement.objects.bulk_create(row for row in rows if row.page_id in remaining)
        return project.disagreements.count()


def disagreement(opinions: Sequence[tuple[Collection[int], Marks]]) -> float:
    """From 0 towards 1. Each opinion is the labels that a source can give, and its marks.

    It is the mean, over pairs of sources, of the share of their marks that only one has. Only shared labels count.
    """
    shares = []
    for (first_labels, first), (second_labels, second) in combinations(opinions, 2):
        if shared := set(first_labels) & set(second_labels):
            ours = with_labels(first, shared)
            theirs = with_labels(second, shared)
            shares.append(len(ours ^ theirs) / (len(ours) + len(theirs) + _SMOOTHING))
    return fmean(shares) if shares else 0


def _read_by_several(project: Project, runs: Sequence[SourceRun]) -> list[int]:
    """The pages that may be drawn and that two sources have read or, if there are very many, a random part of them."""
    readers = Counter(page for run in runs for page in run.pages_read())
    shuffled = sorted((page for page, count in readers.items() if count > 1), key=lambda page: page_hash(page, "read"))
    allowed = _allowed_pages(project, runs).values_list("page", flat=True)
    found: list[int] = []
    for some in chunked(shuffled, _PAGES_AT_ONCE):
        found += allowed.filter(page__in=some)
        if len(found) >= _MOST_RANKED:
            break
    return found


def _model_number(project: Project) -> int:
    """0 stands for the starter finder."""
    model = EntityModel.current(project) or ModelVersion.current(project)
    return model.number if model else 0
