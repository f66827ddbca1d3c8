"""Training a span project's next model. No transaction is open while it trains."""

import hashlib
from collections.abc import Sequence
from dataclasses import astuple, replace
from itertools import accumulate
from random import Random

from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils import timezone

from active_learning.entities.choices import labels_now, recipe_named
from active_learning.entities.lessons import labelled_draws, lessons
from active_learning.entities.sides import give_sides
from active_learning.entities.taggers import load_network, store_network
from active_learning.models import NO_MODEL, EntityModel, EntityPlan
from annotations.models import Project
from annotations.reports.snapshot import Snapshot
from formats.errors import FormatError
from jobs.running import Listener
from ner_model.hub import NotFetched
from ner_model.network import Network
from ner_model.sheets import Sheet
from ner_model.tagging import mark_sheets
from ner_model.testing import Result, result_of
from ner_model.training import Course, train

OFFLINE_RECIPE = "thesis"
_TEST_PAGES = 300
_STEPS_AFRESH, _STEPS_WARM = 3000, 600
_WORDS_WARM = 80_000  # which those steps go through twice
_FILES_KEPT = 3


def retrain(project: Project, report: Listener) -> str:
    """Returns one line on how it went."""
    plan = EntityPlan.of(project)
    if plan.recipe == NO_MODEL:
        return "The project trains no model."
    read_at, snapshot, draws = timezone.now(), Snapshot.of(project), labelled_draws(project)
    give_sides(plan, draws)
    taught = lessons(snapshot, draws.filter(book__identifier__in=plan.splits.keys() - plan.test_books))
    tests = list(lessons(snapshot, draws.filter(book__identifier__in=plan.test_books), _TEST_PAGES).values())
    sheets = list(taught.values())
    if not any(sheet.entities or sheet.regions for sheet in sheets):
        return "Nothing to learn from yet: no page has spans, outside the held-out books."
    current, latest = EntityModel.current(project), project.entity_models.first()
    digest = _digest(plan.recipe, [*sheets, *tests])
    earlier = _under_present_names(current)
    if earlier and latest and (latest.training_digest, latest.recipe) == (digest, plan.recipe):
        return f"Model {latest.number} has already learned from these labels."

    model = EntityModel(project=project, number=latest.number + 1 if latest else 1, training_digest=digest)
    model.created_at, model.pages, model.words = read_at, len(sheets), sum(sheet.word_count for sheet in sheets)
    rival = _tested(earlier, tests) if earlier else None
    network, remark = _trained(model, plan.recipe, taught, current if earlier else None, earlier, report)
    report(1, "Testing on held-out books")
    result = _tested(network, tests)
    _describe(model, network, result, tests, snapshot)
    model.rival_f1 = rival.f1 if rival else None
    model.accepted = (model.f1 or 0) >= (model.rival_f1 or 0)
    if model.accepted:
        network.card |= {
            "project": project.name,
            "number": model.number,
            "held_out": result and result.overall.figures(),
        }
        network.card["training_set"] = list(
            draws.filter(page__in=taught).values_list("book__collection__name", "book__identifier", "page__leaf")
        )
        model.file = store_network(network, f"models/{project.pk}/entities-{model.number}.zip")
    model.save()
    _delete_old_files(project)
    return _verdict(model, current) + remark


def _digest(recipe: str, sheets: Sequence[Sheet]) -> str:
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


def _tested(network: Network, tests: Sequence[Sheet]) -> Result | None:
    return result_of(mark_sheets(network, tests)) if any(each.entities or each.regions for each in tests) else None


def _trained(
    model: EntityModel,
    name: str,
    taught: dict[int, Sheet],
    current: EntityModel | None,
    earlier: Network | None,
    report: Listener,
) -> tuple[Network, str]:
    """With a remark, if it had to be the model that needs no download."""
    recipe, warm = replace(recipe_named(name), seed=model.number), current and current.recipe == name
    sheets = _new_and_some_old(taught, current) if current and warm else list(taught.values())
    course = Course(sheets, most_steps=_STEPS_WARM if warm else _STEPS_AFRESH)
    course.on_step = lambda done: report(done, f"Training model {model.number} on {len(sheets):,} pages")
    model.recipe, model.warm_from = name, current.number if current and warm else None
    try:
        return train(recipe.warm(), course, earlier) if warm else train(recipe, course), ""
    except NotFetched:
        network, _ = _trained(model, OFFLINE_RECIPE, taught, current, earlier, report)
        return network, f" {recipe.encoder} could not be fetched, so it is the thesis's model, which is far weaker."


def _new_and_some_old(taught: dict[int, Sheet], current: EntityModel) -> list[Sheet]:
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
    model: EntityModel, network: Network, result: Result | None, tests: Sequence[Sheet], snapshot: Snapshot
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
        return f"Trained model {model.number} on {model.pages:,} pages."
    return (
        f"Model {model.number} scored F1 {model.f1:.3f} on the held-out books, against {model.rival_f1:.3f}, "
        f"so model {rival.number} stays in use."
    )
