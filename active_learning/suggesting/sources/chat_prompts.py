"""A project's guidelines, labels and gold examples as a prompt. It is stored, so that all pages get the same one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.db.models import F

from active_learning.models import Suggester
from active_learning.splitting import split_labelled_books
from active_learning.suggesting.labelling_task import labelling_task
from active_learning.suggesting.pages import answered_draws
from annotations.adjudication.cases import cases
from annotations.core.parts import parts_of
from annotations.core.snapshot import Snapshot
from annotations.guidelines.markdown_file import as_markdown
from annotations.models import Project
from api_base.refusals import Refusal
from corpus.models import Page
from formats.annotated.documents import Document
from formats.annotated.parts import part_metadata
from measures.splits import TRAIN
from poems.reprinted_pages import sharing_a_poem_with
from suggesters.chat.examples import choose_examples
from suggesters.chat.prompting import Prompt

_MOST_CANDIDATES = 200


def new_state(project: Project, example_count: int) -> dict[str, Any]:
    """What a chat suggester keeps. Its prompt names labels as they are now, and their ids outlast a rename."""
    prompt = _without_examples(project)
    if not prompt.task.labels:
        raise Refusal("Give the project its labels first: the model is told what they are.")
    if example_count:
        prompt = replace(prompt, examples=choose_examples(prompt.task, _train_pages(project), example_count))
    pages = {int(example.page) for example in prompt.examples}
    return {
        "prompt": prompt.as_json(),
        "label_ids": dict(project.labels.filter(name__in=prompt.task.labels).values_list("name", "pk")),
        "example_count": example_count,
        "answer_count": project.answer_count,
        "set_aside": _set_aside(project),
        "seen_books": sorted({example.book for example in prompt.examples}),
        "seen_pages": sorted(pages | sharing_a_poem_with(project, pages)),
    }


def prompt_of(suggester: Suggester) -> Prompt:
    return Prompt.from_json(suggester.state["prompt"])


def is_outdated(suggester: Suggester) -> bool:
    """Whether the guidelines or labels have changed, or it would now be given more or other examples."""
    project = suggester.project
    stored = prompt_of(suggester)
    lacks_examples = len(stored.examples) < suggester.state["example_count"]
    if lacks_examples and project.answer_count > suggester.state["answer_count"]:
        return True
    if stored.examples and _set_aside(project) != suggester.state.get("set_aside", []):
        return True
    return stored.instructions != _without_examples(project).instructions


def _set_aside(project: Project) -> list[int]:
    return list(project.memberships.exclude(set_aside_at=None).order_by("pk").values_list("pk", flat=True))


def _without_examples(project: Project) -> Prompt:
    labels = project.labels.in_bulk()
    guidelines = project.guidelines.last()
    written = [project.instructions, as_markdown(guidelines, labels) if guidelines else ""]
    task = labelling_task(project, "\n\n".join(filter(None, written)))
    return Prompt(task, {label.name: label.description for label in labels.values() if label.name in task.labels})


def _train_pages(project: Project) -> Iterator[tuple[str, Document]]:
    """Settled pages with their books. Adjudicated ones come first, and then the project's random order decides."""
    split_labelled_books(project)
    in_train = project.splits.filter(split=TRAIN).values("book")
    draws = answered_draws(project).filter(book__identifier__in=in_train)
    draws = draws.order_by(F("gold").asc(nulls_last=True), "rank")
    books = dict(draws.values_list("pk", "book__identifier")[:_MOST_CANDIDATES])
    snapshot = Snapshot.of(project)
    settled = [(case, case.settled_answer) for case in cases(snapshot, books) if case.settled_answer]
    pages = Page.objects.defer("layout").in_bulk([case.page_id for case, _ in settled])
    snapshot.text_versions.rewind(pages.values())
    parts = parts_of(project, pages.values())
    for case, answer in settled:
        page = pages[case.page_id]
        meta = part_metadata(parts.get(page.pk))
        document = Document(page.text, sorted(answer.spans), name=str(page.pk), page_label=answer.label, meta=meta)
        yield books[case.draw_id], document
