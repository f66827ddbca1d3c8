"""Undoing a correction. Later ones stay, unless they changed the same thing."""

import uuid

from django.contrib.auth.models import User
from django.db.models import Q

from api_base.refusals import Conflict, Refusal
from poems.corrections.books import OpenBook
from poems.corrections.carrying import LineMoves
from poems.corrections.editing import Edit
from poems.corrections.page_roles import given_in_force
from poems.models import Correction, PoemDetails
from poetry_model.finder.roles import Place, Role

_CHANGED_AGAIN = "The same thing has been changed again since. Undo the later change first."


def undo_correction(book: OpenBook, correction: Correction, by: User, client_id: uuid.UUID | None = None) -> Place:
    """Returns the line that the editor was on when the correction was made."""
    if correction.project:
        raise Refusal("These roles are a project's settled answer. Change it there, or give other roles here.")
    if correction.undoes_id:
        raise Refusal("This is an undo. Make the change again instead.")
    if Correction.objects.filter(undoes=correction).exists():
        raise Conflict("This change has been undone already.")
    later = PoemDetails.objects.filter(correction__gt=correction.pk, correction__undone_by=None)
    if later.filter(correction__book=book.book, key__in=correction.details.values("key")).exists():
        raise Conflict(_CHANGED_AGAIN)
    return Edit(book, by, client_id).revert(correction, _roles_to_restore(book, correction))


def _roles_to_restore(book: OpenBook, correction: Correction) -> dict[Place, Role]:
    """A page's later roles were made from this correction's, so leaving its own out is not enough there."""
    moves = LineMoves(Q(page__book=book.book))
    roles = {}
    for row in correction.pages.select_related("page"):
        if not given_in_force().filter(page=row.page, pk__gt=row.pk).exists():
            continue
        for line, former in row.replaced:
            place = Place(row.page.index, moves.line(row.page_id, row.text_version, line))
            if not book.has_line(place):
                continue
            if book.role(place) not in (row.roles[line], former):
                raise Conflict(_CHANGED_AGAIN)
            roles[place] = Role(former)
    return roles
