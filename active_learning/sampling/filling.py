"""Filling a project's queue: gather what the strategies need, mix, and log the draws."""

from itertools import islice

import numpy as np
from django.db.models import Count, QuerySet
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from active_learning.classifier.scoring import Scorer
from active_learning.evidence.drawing import with_disagreements
from active_learning.models import SamplingPlan
from active_learning.profiles.cache import book_profile
from active_learning.profiles.profile import Profile
from active_learning.profiles.terms import count_terms, has_any, signature, term_ids, terms_in_each
from active_learning.sampling.mixing import WINDOW, MixedDraw, RecentPage, mix
from active_learning.sampling.strategies.base import SamplingContext
from active_learning.sampling.strategies.expansion import relevance_model
from annotations.adjudication.page_outcomes import page_outcomes
from annotations.models import RANDOM, Draw, DrawState, Project
from annotations.queue.draws import QUEUE_LENGTH, ChosenItem, page_hash, queue_draws
from corpus.languages import settle_languages
from corpus.models import Page
from formats.languages import ENGLISH
from jobs.progress import ProgressCallback

MOST_PAGES_CONSIDERED = 20_000  # a larger pool is sampled by book
_DRAWS_PER_SAMPLE = 200  # then other books are sampled; doing so at every fill would be too slow
_SPARE_DRAWS = 4  # the random order may reach a chosen page first
_MATCHING_BOOKS_ASSURED = 20
_POSITIVES_FOR_EXPANSION = 500


def fill_queue(project: Project, afresh: bool, on_progress: ProgressCallback) -> int:
    """With `afresh`, the draws that nobody has been given are replaced. Returns how many were queued."""
    plan = SamplingPlan.of(project)
    kept_states = [DrawState.SERVED] if afresh else [DrawState.SERVED, DrawState.QUEUED]
    drawn_before = project.draws.filter(state__in=kept_states)
    wanted = QUEUE_LENGTH - drawn_before.filter(state=DrawState.QUEUED).count()
    if wanted <= 0:
        return 0
    # Seeding with the count of draws gives each fill other random numbers, and a rerun of the job the same ones.
    random = np.random.default_rng([project.seed, project.draws.count()])
    context = _context(project, plan, drawn_before, random, on_progress)
    if not context:
        return 0
    undrawn = ~np.isin(context.pages.page_ids, list(drawn_before.values_list("page", flat=True)))
    draws = mix(context, plan.weights, undrawn, _recent_pages(drawn_before))
    usual = (_chosen_item(draw, context.pages) for draw in draws)
    choices = with_disagreements(project, plan.disagreement_share, usual, include_queued=afresh)
    return queue_draws(project, list(islice(choices, wanted + _SPARE_DRAWS)), afresh=afresh, most=wanted)


def _context(
    project: Project,
    plan: SamplingPlan,
    drawn_before: QuerySet[Draw],
    random: np.random.Generator,
    on_progress: ProgressCallback,
) -> SamplingContext | None:
    languages = {book.pk: book.read_as for book in project.books.only("language", "text_language")}
    drawn = dict(drawn_before.values_list("book").annotate(pages=Count("pk")))
    books = project.books.order_by("pk").values_list("pk", "page_count", "title", "creator", "subject")
    reserved = project.splits.filter(random_only=True).values("book")
    random_only = set(project.books.filter(identifier__in=reserved).values_list("pk", flat=True))
    sizes = {book: size for book, size, *_ in books if drawn.get(book, 0) < size and book not in random_only}
    matching = {book for book, _, *about in books if has_any(plan.terms, languages.get(book, ENGLISH), *about)}
    chosen = _books_to_consider(sizes, matching, f"{project.seed}/{sum(drawn.values()) // _DRAWS_PER_SAMPLE}")
    languages |= settle_languages(project.books.filter(pk__in=chosen), on_progress)
    terms = terms_in_each(plan.terms, languages.values())
    profiles = []
    for done, book in enumerate(chosen):
        on_progress(done / len(chosen), "Reading the books")
        profiles.append(book_profile(book))
    if not profiles:
        return None

    context = SamplingContext(Profile.joined(profiles), random, terms, matching)
    if plan.weights.get("expansion"):
        held_out = project.held_out_ids
        positives = [each.page_id for each in page_outcomes(project) if each.positive and each.book_id not in held_out]
        pages = Page.objects.filter(pk__in=positives[-_POSITIVES_FOR_EXPANSION:]).order_by("pk")
        texts = [(text, languages.get(book, ENGLISH)) for text, book in pages.values_list("text", "book")]
        context.relevance_model = relevance_model(texts, ENGLISH_STOP_WORDS)
    uses_the_model = plan.weights.get("uncertain") or plan.weights.get("certain")
    scorer = Scorer.of(project) if uses_the_model else None
    if scorer:
        scores = []
        for done, book in enumerate(chosen):
            on_progress(done / len(chosen), "Scoring the pages")
            scores.append(scorer.book_scores(book))
        context.model_scores = np.concatenate(scores)
        context.model_version = scorer.number
    if plan.unseen_books_only:
        context.seen_books = set(drawn)
    return context


def _books_to_consider(sizes: dict[int, int], matching: set[int], seed: str) -> list[int]:
    """A random sample of books. It always has some whose metadata matches, or a rare term would seldom find one."""
    shuffled = sorted(sizes, key=lambda book: page_hash(book, seed))
    assured = set(islice((book for book in shuffled if book in matching), _MATCHING_BOOKS_ASSURED))
    others = [book for book in shuffled if book not in assured]
    pages_before = np.cumsum([0, *(sizes[book] for book in others)])
    return sorted([*assured, *others[: int(np.searchsorted(pages_before, MOST_PAGES_CONSIDERED))]])


def _recent_pages(drawn_before: QuerySet[Draw]) -> list[RecentPage | None]:
    latest = drawn_before.order_by("-pk").select_related("book", "page").defer("page__layout")[:WINDOW]
    return [None if draw.strategy == RANDOM else _recent_page(draw) for draw in reversed(list(latest))]


def _recent_page(draw: Draw) -> RecentPage:
    return RecentPage(draw.book_id, signature(term_ids(count_terms(draw.page.text, draw.book.read_as))))


def _chosen_item(draw: MixedDraw, pages: Profile) -> ChosenItem:
    pick = draw.pick
    if not pick:
        return ChosenItem(fallback=draw.fallback)
    return ChosenItem(
        strategy=draw.strategy,
        item=int(pages.page_ids[pick.row]),
        fallback=draw.fallback,
        query=pick.query,
        model_version=pick.model_version,
        score=pick.score,
        probability=pick.probability,
    )
