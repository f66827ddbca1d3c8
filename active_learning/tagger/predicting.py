"""Running the tagger ahead of people: on held tasks, for suggestions, and on a sample of other pages, for draws."""

from collections.abc import Sequence
from random import Random

from active_learning.models import EntityPlan, Prediction
from active_learning.tagger.examples import tokenized
from active_learning.tagger.networks import tagging_network
from active_learning.tagger.suggestions import Tagger, own_tagger, unread_pages
from annotations.core.parts import parts_of
from annotations.models import Project
from annotations.queue.draws import HASH_RANGE, drawable_pages
from corpus.models import Page
from corpus.text_versions.pinning import present_version
from jobs.progress import ProgressCallback
from ner_model.tagging import tag_texts
from ner_model.uncertainty_sampling import MIN_PAGES_SCORED

_PAGES_AT_ONCE = 10
_PREDICTED_PER_DRAW = 10
_MOST_PREDICTED = 2000


def predict_held_pages(project: Project, report: ProgressCallback) -> int:
    """Pages are stored one at a time, since someone may be waiting for the first. Returns how many were read."""
    tagger = own_tagger(EntityPlan.of(project))
    if not tagger:
        return 0
    pages = unread_pages(project, tagger)
    for done, page in enumerate(pages):
        report(done / len(pages), "Reading the pages that people are labelling")
        _predict(project, tagger, [page])
    return len(pages)


def predict_given_pages(project: Project, page_ids: Sequence[int], report: ProgressCallback) -> int:
    """Returns how many were read. Those that the model has read already are passed over."""
    tagger = own_tagger(EntityPlan.of(project))
    if not tagger:
        return 0
    read = set(tagger.predictions(project).values_list("page", flat=True))
    pages = [page for page in page_ids if page not in read]
    for first in range(0, len(pages), _PAGES_AT_ONCE):
        report(first / len(pages), "Reading pages")
        _predict(project, tagger, pages[first : first + _PAGES_AT_ONCE])
    return len(pages)


def predict_sample(project: Project, report: ProgressCallback) -> None:
    """Predict a random sample of the undrawn pages, large enough to choose from until the next training."""
    plan = EntityPlan.of(project)
    tagger = own_tagger(plan)
    if not tagger:
        return
    project.predictions.exclude(version=tagger.version).delete()
    if not plan.uncertain_share:
        return
    draws_until_training = plan.answers_at_next_training - plan.answers_at_training
    count = min(max(MIN_PAGES_SCORED, _PREDICTED_PER_DRAW * draws_until_training), _MOST_PREDICTED)
    unread = drawable_pages(project).exclude(page__in=tagger.predictions(project).values("page")).order_by("rank")
    # Ranks are hashes, so the pages from any rank on, wrapping round at the end, are a random sample.
    start = Random(project.answer_count).randrange(HASH_RANGE)
    later = unread.filter(rank__gte=start).values_list("page", flat=True)[:count]
    earlier = unread.filter(rank__lt=start).values_list("page", flat=True)[:count]
    pages = [*later, *earlier][:count]
    for first in range(0, len(pages), _PAGES_AT_ONCE):
        report(first / len(pages), "Looking for pages that it is unsure of")
        _predict(project, tagger, pages[first : first + _PAGES_AT_ONCE])


def _predict(project: Project, tagger: Tagger, page_ids: Sequence[int]) -> None:
    pages = Page.objects.only("text", "tokens", "text_version").in_bulk(page_ids)
    parts = parts_of(project, pages.values())
    texts = (tokenized(page, part=parts.get(page.pk)) for page in pages.values())
    predictions = []
    for page, tagged_text in zip(pages, tag_texts(tagging_network(tagger.model), texts), strict=True):
        spans = [(span.start, span.end, span.label) for span in tagged_text.spans()]
        predictions.append(
            Prediction(
                project=project,
                version=tagger.version,
                page_id=page,
                text_version=pages[page].text_version,
                spans=spans,
                uncertainty=tagged_text.uncertainty(),
            )
        )
    Prediction.objects.filter(page__in=page_ids, text_version__lt=present_version("page")).delete()
    Prediction.objects.bulk_create(predictions, ignore_conflicts=True)
