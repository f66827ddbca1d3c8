"""The columns of each frame. The site's manual says what they mean, in docs/reference/exports.md."""

from typing import NamedTuple

from scansion_client.frames import FLAG, NESTED, NUMBER, TEXT, TIME, WHOLE, Column, Columns


def _all(column: Column, names: str) -> dict[str, Column]:
    return dict.fromkeys(names.split(), column)


# A span project's file omits what is empty, false or usual.
_TEXT_OR_EMPTY = TEXT._replace(absent="")
_FLAG_OR_FALSE = FLAG._replace(absent=False)

PLACE = {"collection": TEXT, "book": TEXT, "leaf": WHOLE, "printed_number": _TEXT_OR_EMPTY}
_PAGE = PLACE | {"page_index": WHOLE, "title": TEXT, "creator": TEXT, "year": WHOLE}
_CANDIDATE = _all(TEXT, "query_id query document")
_LABEL = {"label": TEXT, "positive": FLAG}

COLLECTIONS = {"id": WHOLE, "name": TEXT, "books": WHOLE, "pages": WHOLE}
PROJECTS = {"id": WHOLE, "name": TEXT, "kind": TEXT, "pages": WHOLE, "my_role": TEXT}
BOOKS = {
    "id": WHOLE,
    **_all(TEXT, "book title creator"),
    "year": WHOLE,
    "language": TEXT,
    "page_count": WHOLE,
    "has_scans": FLAG,
}
PAGES = PLACE | {"page_index": WHOLE, "text": TEXT}
MEMBERS = {
    "id": WHOLE,
    **_all(TEXT, "name username role"),
    **_all(FLAG, "active can_sign_in"),
    **_all(WHOLE, "labelled skipped"),
}
BATCHES = {"id": WHOLE, **_all(TEXT, "name state due"), **_all(WHOLE, "pages overlapped labelled skipped left")}

POEMS = {
    **_all(TEXT, "collection book book_title creator"),
    **_all(WHOLE, "year number"),
    **_all(TEXT, "title text author author_source"),
    **_all(WHOLE, "work reprint"),
    **_all(FLAG, "excerpt embedded"),
    **_all(NUMBER, "score ocr_quality"),
    **_all(TEXT, "model checked_by checked_on tei_id"),
    **_all(NESTED, "corrected_by leaves printed_numbers pages"),
}

_NAME = {"id": WHOLE, **_all(TEXT, "name label link")}
NAMES = _NAME | _all(WHOLE, "mentions poems printings books from_gold from_people from_model linked")
MENTIONS = {
    **_NAME,
    "book": TEXT,
    **_all(WHOLE, "year leaf start end"),
    **_all(TEXT, "before text after poem_title poet source placed_by printed_number"),
}

_ANSWERING = {
    "annotator": TEXT,
    "time": TIME,
    "seconds": NUMBER._replace(absent=0),
    "comment": _TEXT_OR_EMPTY,
    **_all(WHOLE, "revision batch guidelines"),
    **_all(FLAG, "after_feedback surplus random_sample"),
    "strategy": TEXT,
}
_DRAW = {
    **_all(TEXT, "page_name fallback query"),
    "model_version": WHOLE,
    **_all(NUMBER, "score probability"),
    "held_out": FLAG,
}
_SPAN_ANSWERS = {
    **PLACE,
    "status": TEXT._replace(absent="labelled"),
    "text": TEXT,
    "spans": NESTED,
    **_ANSWERING,
    "suggestions_shown": FLAG,
    "name": TEXT,
    "text_version": WHOLE._replace(absent=0),
    **_all(WHOLE, "width height offset"),
    **_all(NESTED, "relations linked_entities attribute_types tokens part_ranges"),
}
_SPAN = {
    **_all(WHOLE, "start end"),
    **_all(TEXT, "text label"),
    **_all(_TEXT_OR_EMPTY, "link note"),
    **_all(_FLAG_OR_FALSE, "region unsure text_changed"),
    **_all(NESTED, "attributes boxes"),
}
PAGE_OF_SPAN = PLACE | {"annotator": TEXT}
PAGE_OF_GOLD_SPAN = PLACE | {"split": TEXT}
SPANS = PAGE_OF_SPAN | _SPAN
GOLD_SPANS = PAGE_OF_GOLD_SPAN | _SPAN


def _answers(own: Columns) -> dict[str, Column]:
    return {**_PAGE, "status": TEXT, **own, **_ANSWERING, **_DRAW}


def _gold(own: Columns) -> dict[str, Column]:
    return {
        **_PAGE,
        **own,
        **_all(TEXT, "text split method"),
        "annotators": WHOLE,
        "random_sample": FLAG,
        **_all(TEXT, "strategy image"),
        **_all(WHOLE, "width height"),
    }


class KindTables(NamedTuple):
    export: str  # the file that has the answers
    answers: Columns
    gold: Columns


KINDS = {
    "page": KindTables("labels.jsonl", _answers(_LABEL) | {"suggestions_shown": FLAG}, _gold(_LABEL)),
    "span": KindTables(
        "spans.jsonl",
        _SPAN_ANSWERS,
        _gold({"spans": NESTED}) | _all(NESTED, "relations linked_entities tokens part_ranges"),
    ),
    "line-roles": KindTables(
        "labels.jsonl", _answers({"lines": NESTED}) | {"suggestions_shown": FLAG}, _gold({"lines": NESTED})
    ),
    "transcription": KindTables(
        "transcriptions.jsonl",
        _answers({"lines": NESTED, "text_version": WHOLE}),
        _gold({"lines": NESTED, "text_version": WHOLE, "word_boxes": NESTED}),
    ),
    "relevance": KindTables(
        "labels.jsonl", _CANDIDATE | _answers(_LABEL), _CANDIDATE | _gold({"label": TEXT, "grade": WHOLE})
    ),
    "preference": KindTables(
        "labels.jsonl",
        _CANDIDATE | {"rival": TEXT} | _answers(_LABEL),
        _CANDIDATE | {"rival": TEXT} | _gold({"label": TEXT, "rival_text": TEXT}),
    ),
}
