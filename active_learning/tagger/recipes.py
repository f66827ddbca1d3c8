"""The recipes that a project's admin may choose from. This module does not import PyTorch."""

from django.conf import settings

from active_learning.models import NO_MODEL
from api_base.refusals import Refusal
from ner_model.recipes import RECIPES, Recipe


def recipe_names() -> list[str]:
    return [*RECIPES, *settings.NER_ENCODERS, NO_MODEL]


def recipe_named(name: str) -> Recipe:
    if name == NO_MODEL or name not in recipe_names():
        raise Refusal("The project has no kind of model to train. Choose one in its settings.")
    return RECIPES.get(name) or RECIPES["default"].with_encoder(name)
