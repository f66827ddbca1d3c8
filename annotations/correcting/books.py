"""The routes that reach through a book: its next doubtful word, and mending one error everywhere."""

from dataclasses import dataclass
from itertools import islice

from django.urls import path
from more_itertools import ilen
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.correcting.access import book_to_correct
from annotations.correcting.pages import line_text
from api_base.refusals import Refusal
from api_base.views import checked, endpoint, id_field, reply, signed_in
from corpus.correcting.doubtful_words import next_doubtful_page
from corpus.correcting.lines import line_boxes
from corpus.correcting.mending import Mended, Place, find_places, mend
from corpus.replies import image_url

_MOST_PLACES = 300  # in one preview, and so in one operation
_LONGEST_ERROR = 200


class NextDoubtQuery(serializers.Serializer):
    index = serializers.IntegerField(min_value=0, max_value=2**30, default=0, help_text="The page to look beyond.")
    backwards = serializers.BooleanField(default=False)


class ErrorQuery(serializers.Serializer):
    error = serializers.CharField(
        max_length=_LONGEST_ERROR, trim_whitespace=False, help_text="The characters to find. Capitals matter."
    )
    whole_words = serializers.BooleanField(default=True)
    offset = serializers.IntegerField(min_value=0, max_value=2**30, default=0)


class PlaceToMend(serializers.Serializer):
    page = id_field()
    line = serializers.IntegerField(min_value=0, max_value=2**30)
    start = serializers.IntegerField(min_value=0, max_value=2**30)
    text = line_text(help_text="The line as the preview gave it. If it has changed since, it is left alone.")


class Mending(serializers.Serializer):
    error = serializers.CharField(max_length=_LONGEST_ERROR, trim_whitespace=False)
    replacement = serializers.CharField(max_length=_LONGEST_ERROR, trim_whitespace=False, allow_blank=True)
    places = serializers.ListField(child=PlaceToMend(), min_length=1, max_length=_MOST_PLACES)


@dataclass
class NextDoubt:
    index: int | None  # of the page; null if no page in that direction has a doubtful word


@dataclass
class PlaceInfo:
    page: int
    line: int
    start: int  # within the line, in code points
    text: str
    leaf: int
    printed_number: str
    image: str
    width: int
    height: int
    box: list[int] | None  # of the line


@dataclass
class MendingPreview:
    total: int
    places: list[PlaceInfo]  # at most 300, from `offset` on


class NextDoubtView(APIView):
    @endpoint(NextDoubt, query=NextDoubtQuery)
    def get(self, request: Request, book_id: int) -> Response:
        """Find the next page of a book that has a doubtful word."""
        book = book_to_correct(signed_in(request), book_id)
        return reply(NextDoubt(next_doubtful_page(book, **checked(NextDoubtQuery, request.query_params))))


class MendingView(APIView):
    @endpoint(MendingPreview, query=ErrorQuery)
    def get(self, request: Request, book_id: int) -> Response:
        """List the places where a book has the same error."""
        book = book_to_correct(signed_in(request), book_id)
        query = checked(ErrorQuery, request.query_params)
        places = find_places(book, query["error"], query["whole_words"])
        passed = ilen(islice(places, query["offset"]))
        shown = list(islice(places, _MOST_PLACES))
        total = passed + len(shown) + ilen(places)
        pages = book.pages.in_bulk({place.page for place in shown})
        boxes = {page.pk: dict(enumerate(line_boxes(page))) for page in pages.values()}
        infos = []
        for place in shown:
            page = pages[place.page]
            infos.append(
                PlaceInfo(
                    **vars(place),
                    leaf=page.leaf,
                    printed_number=page.printed_number,
                    image=image_url(page),
                    width=page.width,
                    height=page.height,
                    box=boxes[page.pk].get(place.line),
                )
            )
        return reply(MendingPreview(total, infos))

    @endpoint(Mended, body=Mending)
    def post(self, request: Request, book_id: int) -> Response:
        """Mend an error in the places given. This is one of the collection's operations, and can be undone."""
        user = signed_in(request)
        book = book_to_correct(user, book_id)
        fields = checked(Mending, request.data)
        if fields["error"] == fields["replacement"]:
            raise Refusal("The replacement is the same as the error.")
        places = [Place(**place) for place in fields["places"]]
        return reply(mend(book, fields["error"], fields["replacement"], places, user))


routes = [
    path("next-doubtful-page/", NextDoubtView.as_view()),
    path("mending/", MendingView.as_view()),
]
