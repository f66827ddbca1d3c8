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
from active_learning.tagger.networks import load_network, needing_encoder, store_network
from active_learning.tagger.options import labels_now, recipe_named
from annotations.core.snapshot import Snapshot
from annotations.models import Draw, Project
from formats.errors import FormatError
from formats.messages import counted
from jobs.progress import ProgressCallback
from measures.splits import DEV, TEST, TRAIN
from ner_model.network import Network
from ner_model.scoring import TaggerScores, score_tagged
from ner_model.tagging import tag_texts
from ner_model.texts import TokenizedText
from ner_model.training import TrainingSetup, train
from poems.reprinted_pages import sharing_a_poem_with

_TEST_PAGES = 300
_STEPS_AFRESH, _STEPS_WARM = 3000, 600
_WORDS_WARM = 80_000  # which those steps go through twice
_FILES_KEPT = 3


def retrain(project: Project, report: ProgressCallback) -> str:
    """Returns one line on how it went."""
    plan = EntityPlan.of(project)
    if plan.recipe == NO_MODEL:
        return "The project trains no model."
    read_at = timezone.now()
    snapshot = Snapshot.of(project)
    draws = _draws_by_split(project)
    taught = training_examples(snapshot, draws[TRAIN])
    reprinted = sharing_a_poem_with(project, draws[TRAIN].values_list("page", flat=True))
    dev = _test_sheets(snapshot, draws[DEV], reprinted)
    tests = _test_sheets(snapshot, draws[TEST], reprinted)
    sheets = list(taught.values())
    if not any(sheet.entities or sheet.regions for sheet in sheets):
        return "Nothing to learn from yet: no page has spans, outside the held-out books."
    current, latest = EntityModel.current(project), project.entity_models.first()
    digest = _digest(plan.recipe, [*sheets, *dev, *tests])
    earlier = _under_present_names(current)
    if earlier and latest and (latest.training_digest, latest.recipe) == (digest, plan.recipe):
        return f"Model {latest.number} has already learned from these labels."

    model = EntityModel(project=project, number=latest.number + 1 if latest else 1, training_digest=digest)
    model.created_at, model.pages, model.words = read_at, len(sheets), sum(sheet.word_count for sheet in sheets)
    rival = _tested(earlier, dev) if earlier else None
    network = _trained(model, plan.recipe, taught, current if earlier else None, earlier, report)
    report(1, "Testing on held-out books")
    result = _tested(network, tests)
    _describe(model, network, result, tests, snapshot)
    on_dev = _tested(network, dev)
    model.dev_f1 = on_dev.f1 if on_dev else None
    model.rival_f1 = rival.f1 if rival else None
    model.accepted = (model.dev_f1 or 0) >= (model.rival_f1 or 0)
    if model.accepted:
        network.card |= {
            "project": project.name,
            "number": model.number,
            "held_out": result and result.overall.figures(),
        }
        network.card["training_set"] = list(
            draws[TRAIN].filter(page__in=taught).values_list("book__collection__name", "book__identifier", "page__leaf")
        )
        model.file = store_network(network, f"models/{project.pk}/entities-{model.number}.zip")
    model.save()
    _delete_old_files(project)
    return _verdict(model, current)


def _draws_by_split(project: Project) -> dict[str, QuerySet[Draw]]:
    """The labelled draws of each split. Any book that has labels and no split is given one first."""
    split_labelled_books(project)
    draws = labelled_draws(project)
    return {
        split: draws.filter(book__identifier__in=project.splits.filter(split=split).values("book"))
        for split in (TRAIN, DEV, TEST)
    }


def _test_sheets(snapshot: Snapshot, draws: QuerySet[Draw], reprinted: set[int]) -> list[TokenizedText]:
    return list(training_examples(snapshot, draws.exclude(page__in=reprinted), _TEST_PAGES).values())


def _digest(recipe: str, sheets: Sequence[TokenizedText]) -> str:
    content = [(sheet.book, len(sheet.words), sorted(sheet.entities), sorted(sheet.regions)) for sheet in sheets]
    return hashlib.sha256(repr((recipe, content)).encode()).hexdigest()


def _under_present_names(model: EntityModel | None) -> Network | None:
    """None if it has no label left, or its file cannot be read."""
    if not model or not (labels := labels_now(model)):
        return None
    try:
        network = load_network(model)
    except FormatError:
        return None
    network.head.rename({name: label.name for name, label in labels.items()})
    return network


def _tested(network: Network, tests: Sequence[TokenizedText]) -> TaggerScores | None:
    return score_tagged(tag_texts(network, tests)) if any(each.entities or each.regions for each in tests) else None


def _trained(
    model: EntityModel,
    name: str,
    taught: dict[int, TokenizedText],
    current: EntityModel | None,
    earlier: Network | None,
    report: ProgressCallback,
) -> Network:
    recipe, warm = replace(recipe_named(name), seed=model.number), current and current.recipe == name
    sheets = _new_and_some_old(taught, current) if current and warm else list(taught.values())
    course = TrainingSetup(sheets, most_steps=_STEPS_WARM if warm else _STEPS_AFRESH)
    course.on_step = lambda done: report(done, f"Training model {model.number} on {counted(len(sheets), 'page')}")
    model.recipe, model.warm_from = name, current.number if current and warm else None
    with needing_encoder():
        return train(recipe.warm(), course, earlier) if warm else train(recipe, course)


def _new_and_some_old(taught: dict[int, TokenizedText], current: EntityModel) -> list[TokenizedText]:
    """Or in a large project, the few steps would seldom reach the pages that were just labelled."""
    since = Q(tasks__latest__created_at__gte=current.created_at) | Q(gold__created_at__gte=current.created_at)
    new = set(current.project.draws.filter(since).values_list("page", flat=True))
    pages = Random(len(taught)).sample(list(taught), len(taught))
    pages.sort(key=lambda page: page not in new)
    before = accumulate((taught[page].word_count for page in pages), initial=0)
    chosen = {page for page, words in zip(pages, before, strict=False) if words < _WORDS_WARM}
    # Every label stays in the scheme, however rare.
    chosen |= {
        *{mark.label: page for page in pages[::-1] for mark in taught[page].entities | taught[page].regions}.values()
    }
    return [sheet for page, sheet in taught.items() if page in chosen]


def _describe(
    model: EntityModel,
    network: Network,
    result: TaggerScores | None,
    tests: Sequence[TokenizedText],
    snapshot: Snapshot,
) -> None:
    ids = snapshot.label_ids
    model.label_ids = {name: ids[name] for name, _ in network.head.keys}
    model.test_pages, model.test_books = len(tests), len({sheet.book for sheet in tests})
    by_label = result.entities | result.regions if result else {}
    model.scores = [(ids[name], *astuple(matches)) for name, matches in by_label.items()]
    model.f1 = result.f1 if result else None


def _delete_old_files(project: Project) -> None:
    for old in project.entity_models.exclude(file="")[_FILES_KEPT:]:
        project.entity_models.filter(pk=old.pk).update(file="")
        default_storage.delete(old.file)


def _verdict(model: EntityModel, rival: EntityModel | None) -> str:
    if model.accepted or not rival:
        return f"Trained model {model.number} on {counted(model.pages, 'page')}."
    return (
        f"Model {model.number} scored F1 {model.dev_f1:.3f} on the dev books, against {model.rival_f1:.3f}, "
        f"so model {rival.number} stays in use."
    )
