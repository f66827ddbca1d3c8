"""The settled answers of a project whose annotators give roles to lines."""

from collections.abc import Iterator
from dataclasses import dataclass

from more_itertools import chunked

from annotations.adjudication.cases import Case, cases
from annotations.core.snapshot import Snapshot
from annotations.models import SERVED
from corpus.models import Page
from poems.role_spans import roles_from_spans
from poetry_model.finder.roles import Role

_PAGES_AT_ONCE = 200


@dataclass(frozen=True)
class SettledRoles:
    page: Page
    roles: list[Role]
    case: Case


def settled_roles(snapshot: Snapshot, only_page: int | None = None) -> Iterator[SettledRoles]:
    """The pages that have a settled answer, in reading order."""
    draws = snapshot.project.draws.filter(SERVED).order_by("book", "page__index")
    if only_page:
        draws = draws.filter(page=only_page)
    for page_ids in map(dict, chunked(draws.values_list("pk", "page"), _PAGES_AT_ONCE)):
        pages = Page.objects.select_related("book__collection").in_bulk(page_ids.values())
        snapshot.text_versions.rewind(pages.values())
        for case in cases(snapshot, page_ids):
            if answer := case.settled_answer:
                page = pages[page_ids[case.draw_id]]
                yield SettledRoles(page, roles_from_spans(page.text, answer.spans), case)
