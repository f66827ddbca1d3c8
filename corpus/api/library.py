"""Browsing collections and books."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import or_

from django.db.models import Count, Q, Sum
from django.db.models.functions import Length
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.views import checked, endpoint, reply, signed_in, site_admin
from corpus.access import books_for, collections_for
from corpus.actions import collection_named, delete_collection
from corpus.matching import matching
from corpus.models import Book, Page
from corpus.replies import BookInfo, CollectionInfo, book_info, image_url


class NewCollection(serializers.Serializer):
    name = serializers.CharField()


class PagingQuery(serializers.Serializer):
    offset = serializers.IntegerField(min_value=0, max_value=10**9, default=0)
    limit = serializers.IntegerField(min_value=1, max_value=200, default=60)


class BookQuery(PagingQuery):
    q = serializers.CharField(
        default="", allow_blank=True, max_length=200, help_text="Words to find in the title, creator or identifier."
    )


@dataclass
class ListedBook:
    book: BookInfo
    image: str


@dataclass
class BookList:
    total: int
    books: list[ListedBook]


@dataclass
class Thumbnail:
    index: int
    leaf: int
    image: str
    printed_number: str


def _collection_infos(request: Request, **filters: int) -> list[CollectionInfo]:
    collections = collections_for(signed_in(request)).filter(**filters).order_by("name")
    counted = collections.annotate(book_total=Count("books"), page_total=Sum("books__page_count", default=0))
    return [CollectionInfo(*row) for row in counted.values_list("pk", "name", "book_total", "page_total")]


def _covers(books: Iterable[Book]) -> list[Page]:
    """Choose a page to show for each book.

    It is the fuller of two pages a third of the way in, since bindings and endpapers say little.
    """
    places = [Q(book=book, index__in=[book.page_count // 3, book.page_count // 3 + 1]) for book in books]
    if not places:
        return []
    pages = Page.objects.filter(reduce(or_, places)).select_related("book").defer("text", "layout")
    fullest = {page.book_id: page for page in pages.order_by("book__identifier", Length("text"))}
    return list(fullest.values())


class CollectionsView(APIView):
    @endpoint(CollectionInfo, many=True)
    def get(self, request: Request) -> Response:
        """List the collections that your projects use. A site admin gets them all."""
        return reply(_collection_infos(request))

    @endpoint(CollectionInfo, body=NewCollection)
    def post(self, request: Request) -> Response:
        """Create a collection, or get the one that already has this name."""
        site_admin(request)
        collection = collection_named(checked(NewCollection, request.data)["name"])
        return reply(_collection_infos(request, pk=collection.pk)[0])


class CollectionView(APIView):
    @endpoint()
    def delete(self, request: Request, collection_id: int) -> Response:
        """Delete a collection. This is refused if it has books, or if a project uses it."""
        delete_collection(get_object_or_404(collections_for(site_admin(request)), pk=collection_id))
        return reply()


class BookListView(APIView):
    @endpoint(BookList, query=BookQuery)
    def get(self, request: Request, collection_id: int) -> Response:
        """List or search the books of a collection."""
        user = signed_in(request)
        query = checked(BookQuery, request.query_params)
        books = get_object_or_404(collections_for(user), pk=collection_id).books.order_by("identifier")
        books = books.filter(matching(query["q"], "title", "creator", "identifier"))
        shown = books[query["offset"] : query["offset"] + query["limit"]]
        listed = [ListedBook(book_info(page.book), image_url(page)) for page in _covers(shown)]
        return reply(BookList(books.count(), listed))


class BookView(APIView):
    @endpoint(BookInfo)
    def get(self, request: Request, book_id: int) -> Response:
        """Get a book's metadata and its number of pages."""
        return reply(book_info(get_object_or_404(books_for(signed_in(request)), pk=book_id)))


class ThumbnailsView(APIView):
    @endpoint(Thumbnail, query=PagingQuery, many=True)
    def get(self, request: Request, book_id: int) -> Response:
        """List a book's pages, with the address of each one's image."""
        window = checked(PagingQuery, request.query_params)
        book = get_object_or_404(books_for(signed_in(request)), pk=book_id)
        pages = book.pages.filter(index__gte=window["offset"]).defer("text", "layout").order_by("index")
        shown = pages[: window["limit"]]
        return reply([Thumbnail(page.index, page.leaf, image_url(page), page.printed_number) for page in shown])
