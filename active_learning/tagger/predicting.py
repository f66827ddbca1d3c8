"""Workers reading pages ahead of people: those in hand, for suggestions, and a sample of the rest, for draws."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from active_learning.models import EntityPlan, Prediction
from active_learning.tagger.drawing import drawable_pages
from active_learning.tagger.examples import sheet_of
from active_learning.tagger.networks import kept_ready_tagger, tagging_network
from active_learning.tagger.suggestions import Tagger, own_tagger, taggers, unread_pages
from annotations.models import Project
from annotations.queue.draws import HASH_RANGE
from corpus.models import Page
from jobs.progress import ProgressCallback
from ner_model.tagged_texts import TaggedText
from ner_model.tagging import tag_texts
from ner_model.texts import TokenizedText
from ner_model.uncertainty_sampling import MIN_PAGES_SCORED

_PAGES_AT_ONCE = 10
_SURVEYED_PER_DRAW, _MOST_SURVEYED = 10, 2000


def predict_pages_in_hand(project: Project, report: ProgressCallback) -> int:
    """One at a time, since someone may be waiting for the first."""
    plan, read = EntityPlan.of(project), 0
    for tagger in taggers(plan):
        pages = list(dict.fromkeys(unread_pages(plan, tagger)))
        for done, page in enumerate(pages):
            report(done / len(pages), "Reading the pages in hand")
            _predict(project, tagger, [page])
        read = max(read, len(pages))
    return read


def survey_pages(project: Project, report: ProgressCallback) -> None:
    """Enough to choose from until the next training. Ranks are hashes, so any run of them is a random sample."""
    plan = EntityPlan.of(project)
    if not (tagger := own_tagger(plan)):
        return
    project.predictions.filter(source=tagger.source).exclude(version=tagger.version).delete()
    read, pool = tagger.predictions(project).values("page"), drawable_pages(plan)
    wanted = max(MIN_PAGES_SCORED, _SURVEYED_PER_DRAW * (plan.answers_at_next_training - plan.answers_at_training))
    unread, point = pool.exclude(page__in=read).order_by("rank"), Random(project.answer_count).randrange(HASH_RANGE)
    runs = (unread.filter(rank__gte=point), unread.filter(rank__lt=point))
    count = min(wanted, _MOST_SURVEYED) if plan.uncertain_share else 0
    pages = [page for run in runs for page in run.values_list("page", flat=True)[:count]][:count]
    for first in range(0, len(pages), _PAGES_AT_ONCE):
        report(first / len(pages), "Looking for pages that it is unsure of")
        _predict(project, tagger, pages[first : first + _PAGES_AT_ONCE])


def _marked(tagger: Tagger, sheets: Iterable[TokenizedText]) -> Iterator[TaggedText]:
    if tagger.model:
        return tag_texts(tagging_network(tagger.model), sheets)
    return kept_ready_tagger(tagger.version).tag(sheets)


def _predict(project: Project, tagger: Tagger, page_ids: Sequence[int]) -> None:
    pages = Page.objects.only("text", "tokens").in_bulk(page_ids)
    whose = {"project": project, "source": tagger.source, "version": tagger.version}
    predictions = []
    for page, marking in zip(pages, _marked(tagger, map(sheet_of, pages.values())), strict=True):
        spans = [(span.start, span.end, span.label) for span in marking.spans()]
        predictions.append(Prediction(page_id=page, spans=spans, uncertainty=marking.uncertainty(), **whose))
    Prediction.objects.bulk_create(predictions, ignore_conflicts=True)
