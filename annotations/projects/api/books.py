from django.shortcuts import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.projects.removal import remove_book
from api_base.views import endpoint, reply, site_admin
from corpus.access import books_for
from corpus.api import library


class BookView(library.BookView):
    """Deleting is added here, since only this package knows whether a book has answers."""

    @endpoint()
    def delete(self, request: Request, book_id: int) -> Response:
        """Delete a book. This is refused once any of its pages has an answer or a draft."""
        remove_book(get_object_or_404(books_for(site_admin(request)), pk=book_id))
        return reply()
