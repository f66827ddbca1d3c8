"""Every source of suggestions, scored against the project's settled answers on the same pages."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from active_learning.evidence.gold import GoldPage, gold_pages, unseen_pages
from active_learning.evidence.label_sets import Measure, measures_of
from active_learning.evidence.marks import POSITIVE, MarkedPage, Marker, Marks, gives_only_verdicts, with_labels
from active_learning.evidence.reading import missing_classifier
from active_learning.models import Suggester
from active_learning.suggesting.runs import SourceRun, runs_of, source_key
from active_learning.suggesting.sources import source_of
from annotations.blindness.viewer import Viewer
from annotations.core.snapshot import Snapshot
from annotations.models import LABELLED_WORK, RANDOM, Project, SuggestionTally
from corpus.models import Page
from formats.messages import counted
from measures.matches import Matches
from measures.side_by_side import RunFigures, SideBySide

_NOTABLY_MORE = 1.25
_SAFE_IN_A_TOTAL = 10  # figures over this many hidden pages give away the answer to none


class Reads(StrEnum):
    WHEN_ASKED = "when_asked"
    WHEN_AGREED = "when_agreed"  # it may cost money, so an admin must agree to its estimate
    NEVER = "never"


@dataclass
class ScoredSource:
    key: str
    name: str
    reads: Reads
    read: int = 0  # gold pages, in their present text
    unread: int = 0
    learned: int = 0  # gold pages that it learned from or was shown, or that share a book or a poem with those
    shown: int = 0  # gold pages that someone labelled with its suggestions on screen, even if it had none
    dropped: int = 0  # parts of its answers for the pages read that fit nowhere in the text
    problem: str = ""  # why it has stopped reading, if it is failing
    figures: RunFigures | None = None
    not_scored: str = ""  # why, if it has no figures


@dataclass
class MeasureName:
    key: str
    name: str


@dataclass
class SourceScores:
    summary: str
    sources: list[ScoredSource]
    measure: str
    measures: list[MeasureName]
    gold_pages: int
    pages: int  # those that the figures are of
    books: int
    chosen_pages: int  # of those, how many were not drawn at random
    resampled: str  # book or page
    no_interval: str  # why, if the pages are too few for any
    hidden: int  # further pages, which `blind` hides
    reading: bool  # a worker is reading for a source that has gold pages unread


@dataclass
class _Entry:
    row: ScoredSource
    predicted: dict[int, MarkedPage] = field(default_factory=dict)  # the pages on which it may be scored


def source_scores(viewer: Viewer, measure: str, without: Collection[str], unaided: bool) -> SourceScores:
    """`without` are the keys of sources to leave out. With `unaided`, no source is scored where it was on screen."""
    project = viewer.project
    snapshot = Snapshot.of(project)
    measures = measures_of(snapshot)
    chosen = next((each for each in measures if each.key == measure), measures[0])
    gold = gold_pages(snapshot)
    pages = Page.objects.defer("layout").in_bulk([each.page_id for each in gold])
    snapshot.text_versions.rewind(pages.values())
    marker = Marker(snapshot, pages.values())
    runs = runs_of(project)
    shown = _pages_shown(project, pages.keys())
    entries = [_entry(project, run, marker, gold, shown[run.key], unaided) for run in runs]
    for run, entry in zip(runs, entries, strict=True):
        if run.key in without:
            entry.row.not_scored = "Left out of the comparison."
        elif gives_only_verdicts(run) and POSITIVE not in chosen.labels:
            entry.row.not_scored = f"It says only whether a page has {project.target}."

    common = _common_pages([entry for entry in entries if not entry.row.not_scored])
    hidden = _pages_to_hide(viewer, common)
    compared = [each for each in gold if each.page_id in common - hidden]
    answers = {each.page_id: marker.of_answer(each.page_id, each.answer) for each in compared}
    side_by_side = SideBySide([each.book for each in compared])
    scored = [entry for entry in entries if not entry.row.not_scored]
    _score(scored, answers, chosen, side_by_side)
    rows = [entry.row for entry in entries]
    if classifier := missing_classifier(project):
        rows.insert(0, _yet_to_read(classifier, gold))
    summary = _why_no_scores(rows, gold, compared)
    if not summary:
        sentences = [_basis(gold, answers, side_by_side.books, chosen), _lead(rows), _way_to_more_pages(scored, common)]
        summary = " ".join(filter(None, sentences))
    return SourceScores(
        summary=summary,
        sources=rows,
        measure=chosen.key,
        measures=[MeasureName(each.key, each.name) for each in measures],
        gold_pages=len(gold),
        pages=len(compared),
        books=side_by_side.books,
        chosen_pages=sum(each.strategy != RANDOM for each in compared),
        resampled=side_by_side.units.name,
        no_interval=side_by_side.units.too_few,
        hidden=len(hidden),
        reading=any(_is_catching_up(run, entry.row) for run, entry in zip(runs, entries, strict=True)),
    )


def _is_catching_up(run: SourceRun, row: ScoredSource) -> bool:
    return row.unread > 0 and not row.problem and run.is_reading()


def _pages_shown(project: Project, page_ids: Collection[int]) -> dict[str, set[int]]:
    """By source. Those where it found nothing count too, or the other pages would be just the ones that it misses."""
    tasks = project.tasks.filter(LABELLED_WORK, draw__page__in=page_ids).exclude(suggestion_arm__withheld=True)
    shown = defaultdict(set)
    for keys, page in tasks.filter(suggestion_arm__isnull=False).values_list("suggestion_arm__sources", "draw__page"):
        for key in keys:
            shown[key].add(page)
    # Answers from before there were arms have only their tallies.
    tallies = SuggestionTally.objects.filter(task__in=tasks.filter(suggestion_arm=None))
    for source, suggester, page in tallies.values_list("source", "suggester", "task__draw__page"):
        shown[source_key(source, suggester)].add(page)
    return shown


def _entry(
    project: Project, run: SourceRun, marker: Marker, gold: Sequence[GoldPage], shown: set[int], unaided: bool
) -> _Entry:
    unseen = unseen_pages(project, run.seen(), gold)
    read = marker.of_run(run, unseen)
    row = ScoredSource(
        key=run.key,
        name=run.name,
        reads=_reads(run),
        read=len(read),
        unread=len(unseen) - len(read),
        learned=len(gold) - len(unseen),
        shown=len(shown),
        dropped=sum(each.dropped for each in read.values()),
        problem=run.suggester.last_error if run.suggester and run.suggester.failures else "",
    )
    usable = {page: each for page, each in read.items() if not (unaided and page in shown)}
    if not usable:
        row.not_scored = _why_no_pages(row)
    return _Entry(row, usable)


def _reads(run: SourceRun) -> Reads:
    if run.is_metered:
        return Reads.WHEN_AGREED
    return Reads.WHEN_ASKED if run.can_read else Reads.NEVER


def _why_no_pages(row: ScoredSource) -> str:
    if row.read:
        return "It was on screen for every page that it has read."
    if row.learned and not row.unread:
        return "It has learned from all these books. Label pages of others."
    return "It has read none of the gold pages."


def _yet_to_read(unsaved: Suggester, gold: Sequence[GoldPage]) -> ScoredSource:
    unread = len(unseen_pages(unsaved.project, source_of(unsaved).seen(unsaved), gold))
    row = ScoredSource(unsaved.source, unsaved.name, Reads.WHEN_ASKED, unread=unread, learned=len(gold) - unread)
    row.not_scored = _why_no_pages(row)
    return row


def _common_pages(entries: Sequence[_Entry]) -> set[int]:
    """The pages on which all may be scored. One that shares none with those that have more pages is left out."""
    common: set[int] = set()
    for entry in sorted(entries, key=lambda entry: -len(entry.predicted)):
        if not common:
            common = set(entry.predicted)
        elif common.isdisjoint(entry.predicted):
            entry.row.not_scored = "It shares no page with the sources compared. Untick some to score it."
        else:
            common.intersection_update(entry.predicted)
    return common


def _pages_to_hide(viewer: Viewer, page_ids: set[int]) -> set[int]:
    """Figures over a few pages would tell the viewer their answers. Those are hidden, or else recorded as seen."""
    unanswered = Viewer(viewer.project, viewer.user, blind=True).hidden.filter(page__in=page_ids)
    few = set(unanswered.values_list("page", flat=True))
    if not few or len(few) >= _SAFE_IN_A_TOTAL:
        return set()
    if viewer.blind:
        return few
    viewer.note_seen(page__in=few)
    return set()


def _score(entries: Sequence[_Entry], answers: dict[int, Marks], measure: Measure, side_by_side: SideBySide) -> None:
    if not answers:
        for entry in entries:
            entry.row.not_scored = "The pages to compare it on are hidden from you."
        return
    counts = {
        entry.row.key: [_matches(gold, entry.predicted[page].marks, measure) for page, gold in answers.items()]
        for entry in entries
    }
    figures = side_by_side.figures(counts)
    for entry in entries:
        entry.row.figures = figures[entry.row.key]


def _matches(gold: Marks, predicted: Marks, measure: Measure) -> Matches:
    gold = with_labels(gold, measure.labels)
    predicted = with_labels(predicted, measure.labels)
    return Matches(len(gold), len(predicted), len(gold & predicted))


def _why_no_scores(rows: Sequence[ScoredSource], gold: Sequence[GoldPage], compared: Sequence[GoldPage]) -> str:
    if not gold:
        return "No page has a settled answer yet. Once some have, every source is scored against them here."
    if not rows:
        return "The project has no source of suggestions to score."
    return "" if compared else "No source can be scored yet."


def _basis(gold: Sequence[GoldPage], answers: dict[int, Marks], books: int, measure: Measure) -> str:
    to_find = sum(len(with_labels(marks, measure.labels)) for marks in answers.values())
    pages = f"{len(answers):,} of {counted(len(gold), 'settled page')}"
    return f"Scored on {pages}, from {counted(books, 'book')}, with {counted(to_find, measure.unit)} to find."


def _lead(rows: Sequence[ScoredSource]) -> str:
    scored = [(row.name, row.figures) for row in rows if row.figures and row.figures.f1.value is not None]
    if len(scored) < 2:
        return ""
    scored.sort(key=lambda each: -(each[1].f1.value or 0))
    names = [name for name, _ in scored]
    gaps = [figures.behind for _, figures in scored[1:]]
    if not (gaps[0] and gaps[0].value):
        return f"“{names[0]}” and “{names[1]}” have the same F1."
    if all(gap and gap.low is not None and gap.low > 0 for gap in gaps):
        return f"“{names[0]}” has the highest F1, by more than chance would explain."
    return f"“{names[0]}” has the highest F1, but these pages do not show that its lead is more than chance."


def _way_to_more_pages(entries: Sequence[_Entry], common: set[int]) -> str:
    """Names the source, if any, that keeps many pages out of the comparison."""
    if len(entries) < 2:
        return ""
    pages_without = {}
    for entry in entries:
        others = [set(other.predicted) for other in entries if other is not entry]
        pages_without[entry.row.name] = len(set.intersection(*others))
    name = max(pages_without, key=pages_without.__getitem__)
    if pages_without[name] < _NOTABLY_MORE * len(common):
        return ""
    return f"Untick “{name}” to score the rest on {pages_without[name]:,} pages."
