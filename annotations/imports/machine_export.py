"""Machines' imported output, in a form that can be scored as a run or imported again."""

from collections.abc import Iterator

from annotations.core.parts import parts_of
from annotations.core.snapshot import Snapshot
from annotations.imports.machine_spans import machine_spans
from annotations.models import MachineAnswer
from api_base.paging import in_id_order
from formats.annotated.documents import MACHINE, Document
from formats.annotated.native import jsonl_line
from formats.annotated.parts import Part, part_metadata

_AT_ONCE = 500


def machine_answer_lines(snapshot: Snapshot) -> Iterator[bytes]:
    answers = snapshot.project.machine_answers.select_related("page__book__collection").defer("page__layout")
    for some in in_id_order(answers, _AT_ONCE, lambda answer: answer.pk):
        parts = parts_of(snapshot.project, (answer.page for answer in some))
        yield "".join(jsonl_line(_document(answer, parts.get(answer.page_id))) for answer in some).encode()


def _document(answer: MachineAnswer, part: Part | None) -> Document:
    page = answer.page
    place = {"collection": page.book.collection.name, "book": page.book.identifier, "leaf": page.leaf}
    number = {"printed_number": page.printed_number} if page.printed_number else {}
    return Document(
        page.text,
        machine_spans(answer, page.text_version),
        name=page.name or f"{page.book.identifier}-{page.leaf}",
        annotator=answer.machine,
        page_label=answer.label,
        tokens=page.own_tokens,
        meta=place | {"made_by": MACHINE} | part_metadata(part) | number,
    )
