"""How suggestions changed speed and answers. Only tasks that were randomised are compared, each in its assigned arm."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from more_itertools import chunked

from active_learning.evidence.marks import Mark, Marks
from active_learning.models import SuggestionArm
from annotations.core.contents import Content, annotation_contents
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import kind_of
from annotations.models import Label, Project, Status
from corpus.text_versions.carrying import Carrier
from corpus.text_versions.pinning import Origin, present_version
from formats.messages import counted
from measures.experiments import FEWEST_PAGES_PER_ARM, Effect, Observation, effect, relative_effect

MOST_ANSWERS = 5000  # the latest are compared
_ANSWERS_AT_ONCE = 500


class EffectUnit(StrEnum):
    SECONDS = "seconds"  # the means are geometric, and the change is relative
    NUMBER = "number"
    SHARE = "share"


@dataclass
class EffectRow:
    name: str
    unit: EffectUnit
    effect: Effect  # the treated pages are those with suggestions


@dataclass
class EffectReport:
    pages_with: int
    pages_without: int
    summary: str
    rows: list[EffectRow]  # none until each arm has enough pages


@dataclass(frozen=True)
class _Answer:
    page: int
    annotator: int
    arm: SuggestionArm
    skipped: bool
    seconds: float  # 0 if none were measured
    given: Marks  # a label for the whole page is an empty span at its start, as it is in a suggestion
    suggested: Marks

    def seconds_per_100_words(self) -> float | None:
        return 100 * self.seconds / self.arm.words if self.seconds and self.arm.words else None

    def spans_per_100_words(self) -> float | None:
        return 100 * len(self.given) / self.arm.words if self.arm.words else None

    def match(self) -> float | None:
        """From 0 to 1: the F1 of the suggested spans against the answer's, or whether the labels are the same."""
        if not self.suggested:
            return None
        return 2 * len(self.given & self.suggested) / (len(self.given) + len(self.suggested))


def effect_report(project: Project) -> EffectReport:
    snapshot = Snapshot.of(project)
    answers = _answers(snapshot)
    labelled = [each for each in answers if not each.skipped]
    skipping = _row("Pages skipped", EffectUnit.SHARE, answers, lambda each: float(each.skipped))
    if skipping.effect.change is None:
        return _too_few(answers)

    per_page = _row("Seconds a page", EffectUnit.SECONDS, labelled, lambda each: each.seconds or None)
    per_words = _row("Seconds per 100 words", EffectUnit.SECONDS, labelled, _Answer.seconds_per_100_words)
    matching = _row("Match with the suggestions", EffectUnit.SHARE, labelled, _Answer.match)
    if kind_of(project).answers.takes_spans:
        speed = per_words  # marking a page takes time by its length, and giving it a label hardly does
        content = [_row("Spans per 100 words", EffectUnit.NUMBER, labelled, _Answer.spans_per_100_words)]
    else:
        speed = per_page
        used = {label for each in labelled for *_, label in each.given}
        content = [_label_row(label, labelled) for label in snapshot.labels.values() if label.pk in used]
    return EffectReport(
        pages_with=skipping.effect.treated_pages,
        pages_without=skipping.effect.control_pages,
        summary=f"{_on_speed(speed.effect)} {_on_matching(matching.effect)}",
        rows=[per_page, per_words, matching, *content, skipping],
    )


def _row(
    name: str, unit: EffectUnit, answers: Sequence[_Answer], value_of: Callable[[_Answer], float | None]
) -> EffectRow:
    observations = [
        Observation(each.page, stratum=(each.annotator, each.arm.share), treated=not each.arm.withheld, value=value)
        for each in answers
        if (value := value_of(each)) is not None
    ]
    return EffectRow(name, unit, relative_effect(observations) if unit == EffectUnit.SECONDS else effect(observations))


def _label_row(label: Label, answers: Sequence[_Answer]) -> EffectRow:
    return _row(f"Labelled {label.name}", EffectUnit.SHARE, answers, lambda each: float((0, 0, label.pk) in each.given))


def _answers(snapshot: Snapshot) -> list[_Answer]:
    """As they were before their authors had any feedback, and in each page's present text."""
    randomised = snapshot.blind_answers().filter(task__suggestion_arm__share__gt=0)
    latest = randomised.annotate(ms=snapshot.active_ms(), present=present_version("task__draw__page")).order_by("-pk")
    fields = ("pk", "task", "task__draw__page", "task__annotator", "status", "ms", "present")
    labels = Label.with_deleted.filter(project=snapshot.project)
    current = {label.pk: label.merged_into_id or label.pk for label in labels}
    answers = []
    for rows in chunked(latest.values_list(*fields)[:MOST_ANSWERS], _ANSWERS_AT_ONCE):
        arms = SuggestionArm.objects.in_bulk([task for _, task, *_ in rows])
        contents = annotation_contents(snapshot.labels, [pk for pk, *_ in rows], snapshot.text_versions)
        origins = {task: Origin(page, arms[task].text_version, present) for _, task, page, *_, present in rows}
        carriers = snapshot.text_versions.carriers(origins)
        for pk, task, page, annotator, status, ms, _ in rows:
            arm = arms[task]
            given = _given(contents[pk], snapshot)
            places = [(start, end, current[label]) for start, end, label in arm.suggested]
            suggested = _carried(places, carriers.get(task), snapshot)
            answers.append(_Answer(page, annotator, arm, status == Status.SKIPPED, ms / 1000, given, suggested))
    return answers


def _given(content: Content, snapshot: Snapshot) -> Marks:
    of_page = [(0, 0, snapshot.label_ids[content.label])] if content.label else []
    return frozenset([*of_page, *((span.start, span.end, snapshot.label_ids[span.label]) for span in content.spans)])


def _carried(places: list[Mark], carrier: Carrier | None, snapshot: Snapshot) -> Marks:
    if not carrier or not any(end for _, end, _ in places):
        return frozenset(places)
    carried = carrier.carry_all(places, snapshot.region_ids)
    return frozenset((new.start, new.end, label) for new, (*_, label) in zip(carried, places, strict=True))


def _too_few(answers: Sequence[_Answer]) -> EffectReport:
    pages_with = len({each.page for each in answers if not each.arm.withheld})
    pages_without = len({each.page for each in answers if each.arm.withheld})
    summary = (
        f"Too few pages to tell: {counted(pages_with, 'page')} with suggestions and {pages_without:,} without. "
        f"It takes {FEWEST_PAGES_PER_ARM} of each, by people who have done both while the share stayed the same."
    )
    return EffectReport(pages_with, pages_without, summary, rows=[])


def _on_speed(found: Effect) -> str:
    if found.change is None or found.low is None or found.high is None:
        return "Too few pages were timed to tell whether suggestions changed people's speed."
    interval = f"95% interval: {_more_or_less(found.low)} to {_more_or_less(found.high)}"
    if found.is_clear:
        return f"With suggestions, labelling took {_more_or_less(found.change)} time ({interval})."
    return f"Suggestions made no clear difference to the time taken ({interval})."


def _more_or_less(change: float) -> str:
    return f"{abs(change):.0%} {'less' if change < 0 else 'more'}"


def _on_matching(found: Effect) -> str:
    if found.change is None:
        return "Too few pages had anything to suggest to tell whether it changed the answers."
    figures = f"{found.treated:.0%} when they were shown, and {found.control:.0%} when they were not"
    if not found.is_clear:
        return f"The match between answers and suggestions was {figures}, which may be chance."
    return f"Suggestions changed the answers: the match with them was {figures}."
