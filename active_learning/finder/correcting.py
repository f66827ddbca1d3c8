"""Correcting the library's poems with a project's settled roles, and taking back those that no longer stand."""

from django.contrib.auth.models import User
from django.db.models import Q

from annotations.adjudication.cases import Case
from annotations.core.snapshot import Snapshot
from annotations.models import CAN_LABEL, Project, Role
from corpus.models import Page
from poems.corrections.assembling import assemble_book
from poems.corrections.projects import drop_page_roles, set_page_roles
from poems.models import GivenRoles
from poems.settled_roles import settled_roles


def correct_poems(project: Project, only_page: int | None = None) -> int:
    """Returns how many of the pages now have the project's roles."""
    admins = project.memberships.filter(CAN_LABEL, Q(role=Role.ADMIN) | Q(user__is_superuser=True))
    admin_ids = set(admins.values_list("user", flat=True))
    given = GivenRoles.objects.filter(correction__project=project.pk)
    if only_page:
        given = given.filter(page=only_page)
    books = dict(given.values_list("page", "page__book"))

    standing = set()
    for settled in settled_roles(Snapshot.of(project), only_page):
        if not _would_sway(settled.case, admin_ids):
            set_page_roles(settled.page, settled.roles, _author(settled.case), project, assemble=False)
            standing.add(settled.page.pk)
            books[settled.page.pk] = settled.page.book_id
    for page in Page.objects.in_bulk(books.keys() - standing).values():
        drop_page_roles(page, project, assemble=False)
    # Even if nothing changed just now, since an earlier run may have died before this step.
    for book in sorted(set(books.values())):
        assemble_book(book)
    return len(standing)


def _would_sway(case: Case, admin_ids: set[int]) -> bool:
    """Admins both label and read the poems. While one may yet be given the page, its roles are kept from the poems."""
    return not case.finished and bool(admin_ids - {each.annotator_id for each in case.answers})


def _author(case: Case) -> User:
    return case.gold.decided_by if case.gold else User.objects.get(pk=case.answers[0].annotator_id)
