"""Who may see which books. Site admins see all; others see the books of their projects."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from corpus.models import Book, Collection, Page


def collections_for(user: User) -> QuerySet[Collection]:
    return Collection.objects.all() if user.is_superuser else Collection.objects.filter(readers=user)


def books_for(user: User) -> QuerySet[Book]:
    return Book.objects.filter(collection__in=collections_for(user))


def pages_for(user: User) -> QuerySet[Page]:
    return Page.objects.filter(book__collection__in=collections_for(user)).select_related("book").defer("layout")


def page_for(user: User, page_id: int) -> Page:
    """Unlike `pages_for`, this loads the page's layout too."""
    pages = Page.objects.select_related("book")
    if not user.is_superuser:
        pages = pages.filter(book__collection__readers=user)
    return get_object_or_404(pages, pk=page_id)
