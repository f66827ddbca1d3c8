"""The controls in which a region's link and attributes are entered. A control is known only by its name."""

import re
from collections.abc import Iterable
from typing import Any

from formats.annotated.documents import Span
from formats.annotated.records import Record

LINK = "link"
LINK_NAME = re.compile(
    r"(entity[-_ ]?)?(link|identifier|id|qid|uri|url)|wikidata([-_ ]?(id|link))?|kb_id", re.IGNORECASE
)
NOTE_NAME = re.compile(r"((region|span)[-_ ]?)?(comment|note|remark)s?", re.IGNORECASE)
_TAKEN = ("text", "label", "class")  # the names of the other tags in our labelling config
_CHOICE = re.compile(r"[^\n]{1,40}")


def attribute_controls(spans: Iterable[Span]) -> dict[str, str]:
    """The type of control for each attribute. It has none if its name is taken, or no one control holds its values."""
    values: dict[str, list[Any]] = {}
    for span in spans:
        for name, value in span.attributes.as_dict().items():
            values.setdefault(name, []).append(value)
    free = [
        name
        for name in values
        if name not in _TAKEN and not LINK_NAME.fullmatch(name) and not NOTE_NAME.fullmatch(name)
    ]
    return {name: control for name in free if name and (control := _control_for(name, values[name]))}


def _control_for(name: str, values: list[Any]) -> str:
    if all(value is True or _is_choice(value, name) or _are_choices(value) for value in values):
        return "choices"
    if all(isinstance(value, str) and value for value in values):
        return "textarea"
    return "number" if all(type(value) in (int, float) for value in values) else ""


def _is_choice(value: object, name: str = "") -> bool:
    return isinstance(value, str) and value != name and _CHOICE.fullmatch(value) is not None


def _are_choices(value: object) -> bool:
    return isinstance(value, list) and len(value) > 1 and all(map(_is_choice, value))


def control_value(name: str, control: str, value: Any) -> Record:
    """A flag is a choice that has its control's name."""
    if control == "number":
        return {"number": value}
    if control == "textarea":
        return {"text": [value]}
    if value is True:
        return {"choices": [name]}
    return {"choices": value if isinstance(value, list) else [value]}


def chosen_value(name: str, choices: list[str]) -> Any:
    if choices == [name]:
        return True
    return choices[0] if len(choices) == 1 else choices
