"""The routes of the poem editor."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import collections_edited_by
from api_base.refusals import Conflict, Refusal
from api_base.views import checked, endpoint, id_field, reply, signed_in
from corpus.access import books_for
from corpus.models import Book
from poems.access import searchable_collection
from poems.corrections.books import OpenBook
from poems.corrections.editing import Edit, RoleChange
from poems.corrections.replies import BookPoems, PoemEditorState
from poems.corrections.undoing import undo_correction
from poems.models import Correction, Finding
from poetry_model.finder.roles import Place, Role

Body = dict[str, Any]

_NOT_SEARCHED = "The finder has not read this book yet. Its poems can be corrected once it has."
_NEEDED_FIELDS = {
    "roles": ["page", "text_version", "changes"],
    "join": ["poem"],
    "move-start": ["poem", "page", "text_version", "line"],
    "move-end": ["poem", "page", "text_version", "line"],
    "not-a-poem": ["poem"],
    "title": ["poem", "text"],
    "author": ["poem", "text"],
    "check": ["poem"],
    "uncheck": ["poem"],
    "undo": ["correction"],
}


def _count_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=10**9, **options)


class PoemEditorQuery(serializers.Serializer):
    page = _count_field(default=0, help_text="The index of a page that the poem is on, from 0.")
    line = _count_field(default=0, help_text="One of the poem's lines there, from 0. Otherwise, the nearest poem's.")
    go = serializers.ChoiceField(
        ["next", "previous", "unchecked"],
        required=False,
        help_text="Go from that line to another poem, and show the page on which it starts.",
    )
    show = _count_field(required=False, help_text="The index of the page to show, if it is not `page`.")


class PoemPlace(serializers.Serializer):
    page = _count_field()
    line = _count_field()


class LineRoleChange(serializers.Serializer):
    line = _count_field()
    was = serializers.ChoiceField(list(map(str, Role)), help_text="The role that you saw. Another one is a conflict.")
    role = serializers.ChoiceField(list(map(str, Role)))


class NewPoemCorrection(serializers.Serializer):
    id = serializers.UUIDField(required=False, help_text="Choose one, and a retry saves only once.")
    action = serializers.ChoiceField(list(_NEEDED_FIELDS))
    poem = serializers.CharField(required=False, max_length=64, help_text="The poem's `stamp`.")
    page = _count_field(required=False, help_text="The index of the page on screen, which `line` and `changes` are on.")
    text_version = _count_field(required=False, help_text="That page's, as you saw it.")
    line = _count_field(required=False, help_text="The line that the poem is to start or end at.")
    changes = serializers.ListField(child=LineRoleChange(), required=False, min_length=1, max_length=5000)
    stay_on = PoemPlace(required=False, help_text="With `roles`: the first line of the poem to show afterwards.")
    text = serializers.CharField(
        required=False,
        allow_blank=True,
        allow_null=True,
        max_length=500,
        help_text="The title or the author. Empty means that it has none, and null goes back to what the book gives.",
    )
    following = _count_field(default=0, help_text="With `author`: how many following poems get the author too.")
    correction = id_field(required=False, help_text="With `undo`: the correction to undo.")

    def validate(self, attrs: Body) -> Body:
        if missing := [name for name in _NEEDED_FIELDS[attrs["action"]] if name not in attrs]:
            raise serializers.ValidationError(f"The action {attrs['action']} needs {' and '.join(missing)}.")
        return attrs


def _editable_book(request: Request, book_id: int) -> Book:
    book = get_object_or_404(books_for(signed_in(request)), pk=book_id)
    searchable_collection(request, book.collection_id)
    get_object_or_404(collections_edited_by(signed_in(request)), pk=book.collection_id)
    if not Finding.objects.filter(book=book).exists():
        raise Conflict(_NOT_SEARCHED)
    return book


def _state(poems: BookPoems, book: Book, poem: int | None, page: int, user: User) -> PoemEditorState:
    return poems.state(poem, get_object_or_404(book.pages.defer("layout"), index=page), user)


def _correct(book: OpenBook, body: Body, by: User) -> Place:
    action = body["action"]
    if action == "undo":
        undone = get_object_or_404(book.book.poem_corrections, pk=body["correction"])
        return undo_correction(book, undone, by, body.get("id"))
    edit = Edit(book, by, body.get("id"))
    if action == "roles":
        changes = [RoleChange(each["line"], Role(each["was"]), Role(each["role"])) for each in body["changes"]]
        stay_on = Place(**body["stay_on"]) if "stay_on" in body else None
        return edit.change_roles(body["page"], body["text_version"], changes, stay_on)
    poem = edit.poem_stamped(body["poem"])
    text = body.get("text") and " ".join(body["text"].split())
    actions: dict[str, Callable[[], Place]] = {
        "join": lambda: edit.join(poem),
        "move-start": lambda: edit.move_start(poem, edit.line_on(body["page"], body["text_version"], body["line"])),
        "move-end": lambda: edit.move_end(poem, edit.line_on(body["page"], body["text_version"], body["line"])),
        "not-a-poem": lambda: edit.remove(poem),
        "title": lambda: edit.set_title(poem, text),
        "author": lambda: edit.set_author(poem, text, body["following"]),
        "check": lambda: edit.check(poem),
        "uncheck": lambda: edit.uncheck(poem),
    }
    return actions[action]()


def _correct_once(book: Book, body: Body, by: User) -> Place:
    opened = OpenBook.locked(book.pk)
    if not opened:
        raise Conflict(_NOT_SEARCHED)
    earlier = Correction.objects.filter(client_id=body["id"]).first() if "id" in body else None
    if not earlier:
        return _correct(opened, body, by)
    if (earlier.book_id, earlier.author_id) != (book.pk, by.pk):
        raise Refusal("Another correction has this id.")
    return Place(*earlier.place)


class PoemEditorView(APIView):
    @endpoint(PoemEditorState, query=PoemEditorQuery)
    def get(self, request: Request, book_id: int) -> Response:
        """Get a poem and a page with its lines' roles, in order to correct them."""
        book = _editable_book(request, book_id)
        query = checked(PoemEditorQuery, request.query_params)
        place = Place(query["page"], query["line"])
        poems = BookPoems(book)
        steps = {"next": poems.after, "previous": poems.before, "unchecked": poems.next_unchecked}
        reached = steps[query["go"]](place) if "go" in query else None
        if reached is not None:
            return reply(_state(poems, book, reached, poems.bounds[reached].first.page, signed_in(request)))
        return reply(_state(poems, book, poems.at(place), query.get("show", place.page), signed_in(request)))

    @endpoint(PoemEditorState, body=NewPoemCorrection)
    def post(self, request: Request, book_id: int) -> Response:
        """Correct a poem, or undo a correction. After `check` and `not-a-poem`, the reply has the next unchecked poem.

        To split a poem or add one, give a line the role `poem-start`. A change to something that is no longer as you
        saw it is refused with 409.
        """
        book = _editable_book(request, book_id)
        body = checked(NewPoemCorrection, request.data)
        user = signed_in(request)
        with transaction.atomic():
            place = _correct_once(book, body, user)
            poems = BookPoems(book)
            poem = poems.at(place)
            page = place.page if body["action"] == "undo" else body.get("page", place.page)
            following = poems.next_unchecked(place) if body["action"] in ("check", "not-a-poem") else None
            if following is not None:
                poem = following
                page = poems.bounds[following].first.page
            return reply(_state(poems, book, poem, page, user))


routes = [path("books/<int:book_id>/poem-editor/", PoemEditorView.as_view())]
