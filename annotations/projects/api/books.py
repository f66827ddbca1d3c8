from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.projects.removal import remove_book_if_confirmed
from api_base.views import checked, endpoint, reply, site_admin
from corpus.access import books_for
from corpus.api import library


class DeletionQuery(serializers.Serializer):
    with_corrections = serializers.BooleanField(default=False, help_text="Delete people's corrections of it too.")


class BookView(library.BookView):
    """Deleting is added here, since only this package knows whether a book has answers."""

    @endpoint(query=DeletionQuery)
    def delete(self, request: Request, book_id: int) -> Response:
        """Delete a book. This is refused once any of its pages has an answer or a draft.

        If people have corrected its text, poems, names or page numbers, the reply is 409 unless you give
        `with_corrections`.
        """
        book = get_object_or_404(books_for(site_admin(request)), pk=book_id)
        remove_book_if_confirmed(book, **checked(DeletionQuery, request.query_params))
        return reply()
