"""The JSON that a model is asked to answer in: its schema, writing it for examples, and reading it from replies."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from formats.annotated.documents import Span
from formats.mentions import one_line
from suggesters.base import PredictedPage, SuggesterFailed
from suggesters.chat.aligning import QuotedMention, QuotedRegion, align_mentions, align_regions
from suggesters.chat.examples import Example
from suggesters.task import LabellingTask

_WORDS_BEFORE = 2
_LONGEST_BEFORE = 30
_MOST_FALSE_STARTS = 50  # opening braces that begin no JSON
_THOUGHTS = re.compile(r"\A.*</(?:think|thinking|thought)>|\A\s*<(?:think|thinking|thought)>.*", re.DOTALL)
_FENCE = re.compile(r"\A\s*```\w*|```\s*\Z")
_DECODER = json.JSONDecoder(strict=False)  # models put raw line breaks in their quotes


class UnusableAnswer(SuggesterFailed):
    """The reply says nothing about the text. That is not the same as finding nothing in it."""


def mention_labels(task: LabellingTask) -> list[str]:
    return [label for label in task.labels if label not in task.regions]


def region_labels(task: LabellingTask) -> list[str]:
    return [label for label in task.labels if label in task.regions]


def answer_schema(task: LabellingTask) -> dict[str, Any]:
    if task.whole_page:
        return _labelled([], list(task.labels))
    lists = {}
    if labels := mention_labels(task):
        lists["mentions"] = {"type": "array", "items": _labelled(["before", "text"], labels)}
    if labels := region_labels(task):
        lists["regions"] = {"type": "array", "items": _labelled(["first_line", "last_line"], labels)}
    return _object(lists)


def _labelled(quotes: list[str], labels: list[str]) -> dict[str, Any]:
    return _object({name: {"type": "string"} for name in quotes} | {"label": {"type": "string", "enum": labels}})


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    """OpenAI's strict mode needs every property to be required, and no others to be allowed."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def ideal_answer(task: LabellingTask, example: Example) -> dict[str, Any]:
    """What a model should answer for a labelled text."""
    if task.whole_page:
        return {"label": example.page_label}
    spans = sorted(example.spans, key=lambda span: (span.start, -span.end, span.label))
    answer = {}
    if labels := mention_labels(task):
        answer["mentions"] = [_quote_mention(example.text, span) for span in spans if span.label in labels]
    if labels := region_labels(task):
        answer["regions"] = [_quote_region(example.text, span) for span in spans if span.label in labels]
    return answer


def _quote_mention(text: str, span: Span) -> dict[str, str]:
    words = text[max(0, span.start - _LONGEST_BEFORE) : span.start].split()[-_WORDS_BEFORE:]
    return {"before": " ".join(words), "text": one_line(text[span.start : span.end]), "label": span.label}


def _quote_region(text: str, span: Span) -> dict[str, str]:
    lines = text[span.start : span.end].strip().split("\n")
    return {"first_line": lines[0].strip(), "last_line": lines[-1].strip(), "label": span.label}


def read_answer(task: LabellingTask, text: str, reply: str) -> PredictedPage:
    """Only the task's labels and the text's own words are kept, whatever the model was talked into."""
    answer = _answer_in(reply, list(answer_schema(task)["properties"]))
    if task.whole_page:
        label = _known_label(answer["label"], list(task.labels))
        if not label:
            raise UnusableAnswer("The model answered with a label that the project does not have.")
        return PredictedPage(label=label)

    mentions = _list_in(answer, "mentions")
    regions = _list_in(answer, "regions")
    quoted_mentions = [
        QuotedMention(item["text"], label, before=str(item.get("before") or ""))
        for item, label in _well_formed(mentions, ["text"], mention_labels(task))
    ]
    quoted_regions = [
        QuotedRegion(item["first_line"], item["last_line"], label)
        for item, label in _well_formed(regions, ["first_line", "last_line"], region_labels(task))
    ]
    spans = [*align_mentions(text, quoted_mentions), *align_regions(text, quoted_regions)]
    return PredictedPage(spans, dropped=len(mentions) + len(regions) - len(spans))


def _answer_in(reply: str, keys: list[str]) -> dict[str, Any]:
    """A server that does not hold its model to the schema may add thoughts, a code fence or remarks."""
    answer = _json_or_none(reply)
    if answer is None:
        reply = _FENCE.sub("", _THOUGHTS.sub("", reply))
        answer = _json_or_none(reply)
    if answer is None:
        found = [each for each in _objects_among_remarks(reply) if all(key in each for key in keys)]
        answer = found[0] if len(found) == 1 else None
    if isinstance(answer, list) and len(keys) == 1:
        answer = {keys[0]: answer}
    if not isinstance(answer, dict) or not all(key in answer for key in keys):
        raise UnusableAnswer("The model did not answer in the JSON that it was asked for.")
    return answer


def _json_or_none(reply: str) -> Any:
    try:
        return _DECODER.decode(reply)
    except (ValueError, RecursionError):
        return None


def _objects_among_remarks(reply: str) -> Iterator[dict[str, Any]]:
    end = 0
    false_starts = 0
    while (start := reply.find("{", end)) >= 0 and false_starts < _MOST_FALSE_STARTS:
        try:
            found, end = _DECODER.raw_decode(reply, start)
        except (ValueError, RecursionError):
            false_starts += 1
            end = start + 1
        else:
            yield found


def _list_in(answer: dict[str, Any], key: str) -> list[Any]:
    items = answer.get(key, [])
    if not isinstance(items, list):
        raise UnusableAnswer(f"The model did not give its {key} as a list.")
    return items


def _well_formed(items: list[Any], quotes: list[str], labels: Sequence[str]) -> Iterator[tuple[dict[str, Any], str]]:
    for item in items:
        has_quotes = isinstance(item, dict) and all(isinstance(item.get(name), str) for name in quotes)
        if has_quotes and (label := _known_label(item.get("label"), labels)):
            yield item, label


def _known_label(given: object, labels: Sequence[str]) -> str:
    if not isinstance(given, str):
        return ""
    if given in labels:
        return given
    return next((label for label in labels if label.casefold() == given.strip().casefold()), "")
