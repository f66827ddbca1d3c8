"""Training a span project's next model. No transaction is open while it trains."""

import hashlib
from collections.abc import Sequence
from dataclasses import astuple, replace
from itertools import accumulate
from random import Random

from django.core.files.storage import default_storage
from django.db.models import Q, QuerySet
from django.utils import timezone

from active_learning.models import NO_MODEL, EntityModel, EntityPlan
from active_learning.splitting import split_labelled_books
from active_learning.tagger.examples import labelled_draws, training_examples
from active_learning.tagger.labels import current_labels
from active_learning.tagger.networks import load_network, refusing_without_encoder, store_network
from active_learning.tagger.recipes import recipe_named
from annotations.core.snapshot import Snapshot
from annotations.models import Draw, Project
from formats.errors import FormatError
from formats.messages import counted
from jobs.progress import ProgressCallback
from measures.splits import DEV, TEST, TRAIN
from ner_model.languages import language_of_texts
from ner_model.network import Network
from ner_model.recipes import Recipe
from ner_model.scoring import TaggerScores, score_tagged
from ner_model.tagging import tag_texts
from ner_model.texts import TokenizedText
from ner_model.training import TrainingSetup, train
from poems.reprinted_pages import sharing_a_poem_with

_TEST_PAGES = 300
_STEPS_AFRESH = 3000
_STEPS_WARM = 600
_WORDS_WARM = 80_000  # a warm training's steps go through this many words twice
_FILES_KEPT = 3


def retrain(project: Project, report: ProgressCallback) -> str:
    """The new model is used only if it is no worse on the dev books. Returns a line for the job."""
    plan = EntityPlan.of(project)
    if plan.recipe == NO_MODEL:
        return "The project trains no model."
    read_at = timezone.now()
    snapshot = Snapshot.of(project)
    draws = _draws_by_split(project)
    examples = training_examples(snapshot, draws[TRAIN])
    reprinted = sharing_a_poem_with(project, draws[TRAIN].values_list("page", flat=True))
    dev = _test_texts(snapshot, draws[DEV], reprinted)
    tests = _test_texts(snapshot, draws[TEST], reprinted)
    texts = list(examples.values())
    if not _has_spans(texts):
        return "Nothing to learn from yet: no page has spans, outside the held-out books."

    current = EntityModel.current(project)
    latest = project.entity_models.first()
    digest = _digest(plan.recipe, [*texts, *dev, *tests])
    earlier = _network_with_current_labels(current)
    if earlier and latest and latest.training_digest == digest and latest.recipe == plan.recipe:
        return f"Model {latest.number} has already learned from these labels."
    if current and project.memberships.filter(set_aside_at__gt=current.created_at).exists():
        earlier = None  # it may have learned from that work, so it is neither built on nor kept as the better model

    language = language_of_texts(texts)
    recipe = recipe_named(plan.recipe).for_language(language)
    model = EntityModel(
        project=project,
        number=latest.number + 1 if latest else 1,
        recipe=plan.recipe,
        encoder=recipe.encoder,
        language=language,
        training_digest=digest,
        created_at=read_at,
        pages=len(texts),
        words=sum(text.word_count for text in texts),
    )
    model.rival_f1 = _f1(earlier, dev) if earlier else None  # before training, which changes that network
    if current and earlier and current.recipe == plan.recipe and earlier.recipe.encoder == recipe.encoder:
        model.warm_from = current.number
        network = _train(model, recipe, _new_and_some_old(examples, current), report, warm_from=earlier)
    else:
        network = _train(model, recipe, texts, report)

    report(1, "Testing on held-out books")
    test_scores = _score(network, tests)
    _record_test(model, network, test_scores, tests, snapshot)
    model.dev_f1 = _f1(network, dev)
    model.accepted = (model.dev_f1 or 0) >= (model.rival_f1 or 0)
    if model.accepted:
        _store_file(model, network, test_scores, draws[TRAIN].filter(page__in=examples))
    model.save()
    _delete_old_files(project)
    return _outcome_message(model, current)


def _has_spans(texts: Sequence[TokenizedText]) -> bool:
    return any(text.entities or text.regions for text in texts)


def _draws_by_split(project: Project) -> dict[str, QuerySet[Draw]]:
    """The labelled draws of each split. Any book that has labels and no split is given one first."""
    split_labelled_books(project)
    draws = labelled_draws(project)
    return {
        split: draws.filter(book__identifier__in=project.splits.filter(split=split).values("book"))
        for split in (TRAIN, DEV, TEST)
    }


def _test_texts(snapshot: Snapshot, draws: QuerySet[Draw], reprinted: set[int]) -> list[TokenizedText]:
    return list(training_examples(snapshot, draws.exclude(page__in=reprinted), _TEST_PAGES).values())


def _digest(recipe: str, texts: Sequence[TokenizedText]) -> str:
    content = [(text.book, len(text.words), sorted(text.entities), sorted(text.regions)) for text in texts]
    return hashlib.sha256(repr((recipe, content)).encode()).hexdigest()


def _network_with_current_labels(model: EntityModel | None) -> Network | None:
    """None if none of its labels is left, or its file cannot be read."""
    labels = current_labels(model) if model else {}
    if not model or not labels:
        return None
    try:
        network = load_network(model)
    except FormatError:
        return None
    network.head.rename({name: label.name for name, label in labels.items()})
    return network


def _score(network: Network, texts: Sequence[TokenizedText]) -> TaggerScores | None:
    return score_tagged(tag_texts(network, texts)) if _has_spans(texts) else None


def _f1(network: Network, texts: Sequence[TokenizedText]) -> float | None:
    scores = _score(network, texts)
    return scores.f1 if scores else None


def _train(
    model: EntityModel,
    recipe: Recipe,
    texts: list[TokenizedText],
    report: ProgressCallback,
    warm_from: Network | None = None,
) -> Network:
    recipe = replace(recipe, seed=model.number)
    setup = TrainingSetup(texts, most_steps=_STEPS_WARM if warm_from else _STEPS_AFRESH)
    setup.on_step = lambda done: report(done, f"Training model {model.number} on {counted(len(texts), 'page')}")
    with refusing_without_encoder():
        return train(recipe.warm(), setup, warm_from) if warm_from else train(recipe, setup)


def _new_and_some_old(examples: dict[int, TokenizedText], current: EntityModel) -> list[TokenizedText]:
    """The texts for a warm training. Given every page of a large project, its few steps would miss the new ones."""
    since = Q(tasks__latest__created_at__gte=current.created_at) | Q(gold__created_at__gte=current.created_at)
    new = set(current.project.draws.filter(since).values_list("page", flat=True))
    pages = Random(len(examples)).sample(list(examples), len(examples))
    pages.sort(key=lambda page: page not in new)
    words_before = accumulate((examples[page].word_count for page in pages), initial=0)
    chosen = {page for page, words in zip(pages, words_before, strict=False) if words < _WORDS_WARM}
    # Each label needs a page, however rare it is, or the model would lose it.
    first_with_label: dict[str, int] = {}
    for page in pages:
        for span in examples[page].entities | examples[page].regions:
            first_with_label.setdefault(span.label, page)
    chosen.update(first_with_label.values())
    return [text for page, text in examples.items() if page in chosen]


def _record_test(
    model: EntityModel,
    network: Network,
    scores: TaggerScores | None,
    tests: Sequence[TokenizedText],
    snapshot: Snapshot,
) -> None:
    ids = snapshot.label_ids
    model.label_ids = {name: ids[name] for name, _ in network.head.keys}
    model.test_pages = len(tests)
    model.test_books = len({text.book for text in tests})
    by_label = scores.entities | scores.regions if scores else {}
    model.scores = [(ids[name], *astuple(matches)) for name, matches in by_label.items()]
    model.f1 = scores.f1 if scores else None


def _store_file(model: EntityModel, network: Network, scores: TaggerScores | None, learned: QuerySet[Draw]) -> None:
    network.card |= {
        "project": model.project.name,
        "number": model.number,
        "held_out": scores.overall.figures() if scores else None,
        "training_set": list(learned.values_list("book__collection__name", "book__identifier", "page__leaf")),
    }
    model.file = store_network(network, f"models/{model.project_id}/entities-{model.number}.zip")


def _delete_old_files(project: Project) -> None:
    for old in project.entity_models.exclude(file="")[_FILES_KEPT:]:
        project.entity_models.filter(pk=old.pk).update(file="")
        default_storage.delete(old.file)


def _outcome_message(model: EntityModel, rival: EntityModel | None) -> str:
    if model.accepted or not rival:
        return f"Trained model {model.number} on {counted(model.pages, 'page')}."
    return (
        f"Model {model.number} scored F1 {model.dev_f1:.3f} on the dev books, against {model.rival_f1:.3f}, "
        f"so model {rival.number} stays in use."
    )
