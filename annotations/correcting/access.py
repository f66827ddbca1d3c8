"""Finding the pages and books whose text someone may correct."""

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import PermissionDenied

from annotations.core.access import collections_edited_by
from corpus.access import books_for, page_for
from corpus.models import Book, Page


def may_correct(user: User, book: Book) -> bool:
    return collections_edited_by(user).filter(pk=book.collection_id).exists()


def page_to_correct(user: User, page_id: int) -> Page:
    page = page_for(user, page_id)
    _refuse_others(user, page.book)
    return page


def book_to_correct(user: User, book_id: int) -> Book:
    book = get_object_or_404(books_for(user), pk=book_id)
    _refuse_others(user, book)
    return book


def _refuse_others(user: User, book: Book) -> None:
    if not may_correct(user, book):
        raise PermissionDenied("Only the admins and researchers of a project that uses this book can correct it.")
