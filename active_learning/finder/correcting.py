"""Correcting the library's poems with a project's settled roles, and taking back those that no longer stand."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db.models import Q

from annotations.adjudication.cases import Case
from annotations.core.snapshot import Snapshot
from annotations.models import CAN_LABEL, Project, Role
from corpus.models import Page
from poems.corrections.assembling import assemble_book
from poems.corrections.page_roles import given_in_force, newest_given
from poems.corrections.projects import drop_page_roles, set_page_roles
from poems.models import GivenRoles
from poems.settled_roles import settled_roles


def correct_poems(project: Project, only_page: int | None = None) -> int:
    """Returns how many of the pages have settled roles."""
    admins = project.memberships.filter(CAN_LABEL, Q(role=Role.ADMIN) | Q(user__is_superuser=True))
    admin_ids = set(admins.values_list("user", flat=True))
    of_pages = Q(page=only_page) if only_page else Q(page__book__in=project.books.all())
    in_force = list(given_in_force().filter(of_pages))
    edited_at = {row.page_id: row.correction.created_at for row in in_force if not row.correction.project}
    editor_is_last = {page for page, row in newest_given(in_force).items() if not row.correction.project}
    given = GivenRoles.objects.filter(correction__project=project.pk)
    if only_page:
        given = given.filter(page=only_page)
    books = dict(given.values_list("page", "page__book"))

    standing = set()
    for settled in settled_roles(Snapshot.of(project), only_page):
        page = settled.page
        if _would_sway(settled.case, admin_ids):
            continue
        standing.add(page.pk)
        books[page.pk] = page.book_id
        if _outranks_the_editor(settled.case, edited_at.get(page.pk)):
            set_page_roles(page, settled.roles, _author(settled.case), project, assemble=False)
        elif page.pk not in editor_is_last:  # the decision that replaced the correction has been undone
            drop_page_roles(page, project, assemble=False)
    for page in Page.objects.in_bulk(books.keys() - standing).values():
        drop_page_roles(page, project, assemble=False)
    # Even if nothing changed just now, since an earlier run may have died before this step.
    for book in sorted(set(books.values())):
        assemble_book(book)
    return len(standing)


def _outranks_the_editor(case: Case, edited_at: datetime | None) -> bool:
    """Annotators are not shown a correction, so only an adjudicator's later decision may replace one."""
    if edited_at is None:
        return True
    return case.gold is not None and case.gold.created_at > edited_at


def _would_sway(case: Case, admin_ids: set[int]) -> bool:
    """Admins both label and read the poems. While one may yet be given the page, its roles are kept from the poems."""
    return not case.finished and bool(admin_ids - {each.annotator_id for each in case.answers})


def _author(case: Case) -> User:
    return case.gold.decided_by if case.gold else User.objects.get(pk=case.answers[0].annotator_id)
