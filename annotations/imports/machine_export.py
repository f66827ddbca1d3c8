"""Machines' imported output, in a form that can be scored as a run or imported again."""

from collections.abc import Iterator

from annotations.core.snapshot import Snapshot
from annotations.models import MachineAnswer
from api_base.paging import in_id_order
from formats.annotated.documents import MACHINE, Document, Span
from formats.annotated.native import jsonl_line

_AT_ONCE = 500


def machine_answer_lines(snapshot: Snapshot) -> Iterator[bytes]:
    answers = snapshot.project.machine_answers.select_related("page__book__collection").defer("page__layout")
    for some in in_id_order(answers, _AT_ONCE, lambda answer: answer.pk):
        yield "".join(jsonl_line(_document(answer)) for answer in some).encode()


def _document(answer: MachineAnswer) -> Document:
    page = answer.page
    place = {"collection": page.book.collection.name, "book": page.book.identifier, "leaf": page.leaf}
    return Document(
        page.text,
        [Span(*span) for span in answer.spans],
        name=page.name or f"{page.book.identifier}-{page.leaf}",
        annotator=answer.machine,
        page_label=answer.label,
        tokens=page.own_tokens,
        meta=place | {"made_by": MACHINE},
    )
