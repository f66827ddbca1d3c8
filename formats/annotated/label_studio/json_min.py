"""Converting Label Studio's JSON-MIN into the shape of its full export.

A row holds the task's data, its id, each control's answer under the control's name, and the annotation's details, in
that order. A single choice or a typed text is a bare string, just like a column of data, so only its position in the
row shows that it is an answer.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile

from formats.annotated.label_studio.controls import LINK_NAME
from formats.annotated.reading import Reading
from formats.annotated.records import Record, parse_each

Tasks = list[tuple[int, Record]]  # each with its line
_DETAILS = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time", "was_cancelled", "agreement")
_KEYS_OF_VALUES = ("start", "choices", "taxonomy", "rating", "number", "datetime", "x", "points", "ranker", "selected")
_COMMENTS = {"comment", "comments", "note", "notes"}


@dataclass
class _Keys:
    """What the rows of one file show about which keys are data and which are answers."""

    data: set[str] = field(default_factory=lambda: {"text"})
    lists: set[str] = field(default_factory=set)  # answers that are lists of regions or of other values
    strings: set[str] = field(default_factory=set)  # keys whose values are strings, and so may be data or answers
    after_lists: set[str] = field(default_factory=set)  # strings that follow such a list
    last: set[str] = field(default_factory=set)  # keys that come last before the annotation's details
    misplaced: set[str] = field(default_factory=set)  # strings in rows that were edited or reordered since the export
    id_follows_data: bool = True  # false if the data had an id of its own, which keeps its position

    def learn(self, row: Record) -> None:
        keys = [key for key in row if key not in _DETAILS]
        if not row.get("annotation_id") and not any(_is_answer(row[key]) for key in keys):
            self.data.update(keys)
            return
        in_place = list(takewhile(lambda key: key not in _DETAILS, row))
        if any(key == "id" or _is_answer(row[key]) for key in keys[len(in_place) :]):
            in_place = []
        for key in keys[len(in_place) :]:
            if _is_answer(row[key]):
                self.lists.add(key)
            elif isinstance(row[key], str) and key not in ("id", "text"):
                self.misplaced.add(key)
        self._learn_order(row, in_place)

    def _learn_order(self, row: Record, keys: list[str]) -> None:
        before_id = keys[: keys.index("id")] if "id" in keys else []
        self.data.update(key for key in before_id if not _is_answer(row[key], ["labels"]))
        self.id_follows_data &= bool(before_id) and ("text" in before_id or "text" not in row)
        has_list = False
        for key in keys:
            if _is_answer(row[key]) and (key not in before_id or key not in self.data):
                self.lists.add(key)
                has_list = True
            elif isinstance(row[key], str) and key != "id":
                self.strings.add(key)
                if has_list:
                    self.after_lists.add(key)
        self.last.update(keys[-1:])

    @property
    def string_answers(self) -> set[str]:
        strings = self.strings - self.data
        if self.id_follows_data:
            return strings
        return strings & (self.after_lists if self.lists else self.last)


def _is_answer(value: object, answer_keys: Collection[str] = _KEYS_OF_VALUES) -> bool:
    values = value if isinstance(value, list) else [value]
    return any(isinstance(each, dict) and not each.keys().isdisjoint(answer_keys) for each in values)


def _is_full(task: Record) -> bool:
    return isinstance(task.get("data"), dict) and "annotation_id" not in task


def as_full_export(tasks: Tasks, reading: Reading) -> Tasks:
    keys = _Keys()
    for _, task in tasks:
        if not _is_full(task):
            keys.learn(task)
    answered = keys.string_answers
    classes = {key for key in answered - _COMMENTS if not LINK_NAME.fullmatch(key)}
    if len(classes) > 1:
        classes = classes & {"class"}  # as in the tasks that we write
    for key in sorted((answered - _COMMENTS - classes) | (keys.misplaced - keys.data)):
        reading.note("Keys kept as metadata, though one may be the class label; full JSON would tell", name=key)
    full = parse_each(tasks, partial(_task, keys.lists, classes, answered & _COMMENTS))
    return [(line, task) for (line, _), task in zip(tasks, full, strict=True)]


def _task(lists: set[str], classes: set[str], comments: set[str], row: Record) -> Iterator[Record]:
    if _is_full(row):
        yield row
        return
    data = {}
    results = []
    for key, value in row.items():
        if key in lists:
            listed = value if isinstance(value, list) else [value]
            results += [_result(key, each) for each in listed if each]
        elif key in classes and value:
            results.append(_result(key, value))
        elif key in comments and isinstance(value, str):
            results.append(_result(key, {"text": [value]}))
        elif key != "id" and key not in _DETAILS:
            data[key] = value
    annotation = {key: row[key] for key in _DETAILS if key in row and key != "annotation_id"}
    annotation["result"] = results
    is_answered = row.get("annotation_id") or results
    yield {"id": row.get("id"), "data": data, "annotations": [annotation] if is_answered else []}


def _result(control: str, value: object) -> Record:
    return {"from_name": control, "value": {"choices": [value]} if isinstance(value, str) else value}
