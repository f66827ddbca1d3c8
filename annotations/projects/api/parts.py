"""The fields that put a new project on part of its collections, and what a project says of its part."""

from dataclasses import dataclass
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from annotations.core.task_kind import all_kinds, kinds_by_template
from annotations.models import Project
from api_base.refusals import Refusal

_SOURCES = {name: source for kind in all_kinds() for name, source in kind.items.part_sources.items()}


@dataclass
class PartInfo:
    source: str  # the field that chose it
    description: str


def part_info(project: Project) -> PartInfo | None:
    return PartInfo(project.part["source"], project.part["description"]) if project.part else None


def part_fields() -> dict[str, serializers.Field[Any, Any, Any, Any]]:
    return {name: source.options(required=False, help_text=source.help_text) for name, source in _SOURCES.items()}


def with_chosen_part(request: Request, settings: dict[str, Any]) -> dict[str, Any]:
    """Replace the field that asks for a part, if there is one, by the `part` that its source chooses."""
    asked = [name for name in _SOURCES if name in settings]
    if not asked:
        return settings
    name, *others = asked
    if others or "source_project" in settings:
        raise Refusal(f"Give only one of {', '.join(_SOURCES)} and source_project.")
    source = kinds_by_template()[settings["template"]].items.part_sources.get(name)
    if not source:
        raise Refusal(f"This kind of project cannot be on part of a collection, so it takes no {name}.")
    part = source.choose(request, settings.get("collections", []), dict(settings[name]))
    return {key: value for key, value in settings.items() if key != name} | {"part": part}
