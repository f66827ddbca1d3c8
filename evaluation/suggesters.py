"""Making a run, by having one of a project's suggesters read the texts of a gold standard."""

from collections.abc import Mapping
from functools import partial

from django.contrib.auth.models import User
from django.db.models import QuerySet
from more_itertools import chunked

from active_learning.models import Suggester
from active_learning.suggesting.labels import mapped_labels
from active_learning.suggesting.servers import without_secrets
from active_learning.suggesting.sources import SOURCES, source_of
from annotations.core.access import MANAGERS
from annotations.core.kind_parts import Learner
from annotations.core.task_kind import kind_names
from annotations.models import Label, Membership
from api_base.refusals import Refusal
from formats.annotated.documents import Document, Span
from jobs.progress import ProgressCallback
from suggesters.base import PredictedPage, SuggesterFailed


def suggesters_run_by(user: User) -> QuerySet[Suggester]:
    """Those that find spans at no cost. Only a project's admins may send texts to its servers."""
    free = [name for name, source in SOURCES.items() if source.reads_pages and not source.is_metered]
    for_taggers = kind_names(lambda kind: kind.learner == Learner.TAGGER)
    found = Suggester.objects.filter(source__in=free, project__kind__in=for_taggers).select_related("project")
    if user.is_superuser:
        return found
    return found.filter(
        project__in=Membership.objects.filter(user=user, active=True, role__in=MANAGERS).values("project")
    )


def by_suggester(suggester: Suggester, golds: list[Document], report: ProgressCallback) -> tuple[list[Document], int]:
    """The run, and how many parts of its answers fit nowhere in the texts. It is never shown the gold spans."""
    source = source_of(suggester)
    if reason := source.why_unavailable(suggester):
        raise Refusal(reason)
    texts = [Document(each.text, name=each.name, tokens=each.tokens) for each in golds]
    answers: list[PredictedPage] = []

    def say(doing: str) -> None:
        report(len(answers) / len(texts), without_secrets(doing))

    try:
        read = partial(source.reader(suggester, say), [])
        for some in chunked(texts, source.pages_at_once):
            say(f"Reading {some[0].name}")
            answers += read(some)
    except SuggesterFailed as error:
        raise Refusal(without_secrets(str(error))) from None
    labels = mapped_labels(suggester)
    for text, answer in zip(texts, answers, strict=True):
        text.spans = _spans(answer, labels)
    return texts, sum(answer.dropped for answer in answers)


def _spans(answer: PredictedPage, labels: Mapping[str, Label]) -> list[Span]:
    """A label that the project has not matched keeps its own name, since the gold standard may have it."""
    spans = []
    for span in answer.spans:
        label = labels.get(span.label)
        name = label.name if label else span.label
        spans.append(Span(span.start, span.end, name, region=bool(label and label.region), score=span.score))
    return list(dict.fromkeys(spans))
