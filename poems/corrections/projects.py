"""Storing and taking back the roles that a project has settled."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction

from annotations.models import Project
from corpus.locking import lock_book
from corpus.models import Page
from poems.corrections.assembling import assemble_book
from poems.corrections.page_roles import current_roles, given_in_force
from poems.models import Correction, GivenRoles
from poetry_model.finder.roles import Role


@transaction.atomic
def set_page_roles(
    page: Page, roles: Sequence[Role], by: User, project: Project | None = None, *, assemble: bool = True
) -> bool:
    """`roles` has one for each line of `page.text`. Returns False if the project had given these already.

    For many pages of one book, pass `assemble=False`, and then call `assemble_book` once.
    """
    if not lock_book(page.book_id):
        return False
    last = _last_from(project, page)
    if project and last and last.roles == list(roles):
        return False
    before = current_roles([page.pk]).get(page.pk, [])
    replaced = [[line, old] for line, (old, new) in enumerate(zip(before, roles, strict=False)) if old != new]
    where = f" in the project {project}" if project else ""
    correction = Correction.objects.create(
        book_id=page.book_id,
        author=by,
        summary=f"Gave the lines of leaf {page.leaf} their roles{where}",
        project=project.pk if project else None,
    )
    correction.pages.create(page=page, text_version=page.text_version, roles=list(roles), replaced=replaced)
    if assemble:
        assemble_book(page.book_id)
    return True


@transaction.atomic
def drop_page_roles(page: Page, project: Project, *, assemble: bool = True) -> bool:
    """Take back the project's roles, when the page has no settled answer any more. Returns False if it had none."""
    lock_book(page.book_id)
    last = _last_from(project, page)
    if not last or last.roles is None:
        return False
    last.correction.pages.create(page=page, text_version=page.text_version, roles=None)
    if assemble:
        assemble_book(page.book_id)
    return True


def _last_from(project: Project | None, page: Page) -> GivenRoles | None:
    return given_in_force().filter(page=page, correction__project=project.pk if project else None).last()
