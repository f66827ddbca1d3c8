"""A list of words, names and patterns, which is uploaded or typed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from django.db import transaction
from rest_framework import serializers

from active_learning.models import StoredWordList, Suggester
from active_learning.suggesting.labels import note_labels
from active_learning.suggesting.sources.base import Content, Reader, Report, Source
from annotations.models import Project
from api_base.refusals import Refusal
from corpus.models import Page
from corpus.uploads import discard_upload, upload_on_disk
from formats.annotated.documents import Document
from formats.errors import FormatError
from formats.notes import Notes
from formats.text import read_text
from suggesters.base import PredictedPage
from suggesters.word_lists import Entry, WordList, read_word_list

_LISTS_KEPT = 4
_built: dict[tuple[object, ...], WordList] = {}  # a long list takes seconds to build, and a job often reads one page


class WordListSettings(serializers.Serializer):
    label = serializers.CharField(max_length=40, allow_blank=True, default="")  # type: ignore[assignment]
    tolerance = serializers.BooleanField(default=False)
    match_case = serializers.BooleanField(default=True)


class _ReadList(NamedTuple):
    text: str
    entries: list[Entry]
    notes: list[str]  # on what was left out


class WordListSource(Source):
    name = "word_list"
    title = "Word list"
    settings_form = WordListSettings
    pages_at_once = 20

    def prepare(self, project: Project, suggester: Suggester | None, settings: dict[str, Any], content: Content) -> Any:
        with _refusing_unreadable():
            if content.upload:
                return _uploaded(content.upload, settings["label"])
            if content.text is None and not suggester:
                raise Refusal("Type the word list, or upload its file.")
            text = word_list_text(suggester) if suggester and content.text is None else content.text or ""
            return _typed(text, settings["label"])

    def set_up(self, suggester: Suggester, content: Content, prepared: _ReadList) -> None:
        StoredWordList.objects.update_or_create(suggester=suggester, defaults={"text": prepared.text})
        suggester.store(state={"entries": len(prepared.entries), "notes": prepared.notes})
        note_labels(suggester, {entry.label for entry in prepared.entries})
        transaction.on_commit(lambda: discard_upload(content.upload))

    def notes(self, suggester: Suggester) -> list[str]:
        return list(suggester.state.get("notes", []))

    def reader(self, suggester: Suggester, report: Report) -> Reader:
        key = (suggester.pk, suggester.created_at, suggester.revision)
        word_list = _built.get(key)
        if not word_list:
            settings = suggester.settings
            entries = _typed(word_list_text(suggester), settings["label"]).entries
            word_list = WordList(entries, tolerance=settings["tolerance"], match_case=settings["match_case"])
            if len(_built) >= _LISTS_KEPT:
                _built.clear()
            _built[key] = word_list

        def read(_: Sequence[Page], documents: Sequence[Document]) -> list[PredictedPage]:
            return word_list.predict(documents)

        return read


def word_list_text(suggester: Suggester) -> str:
    stored = StoredWordList.objects.filter(suggester=suggester).first()
    if not stored:
        raise Refusal(f"{suggester.name} is not a word list.")
    return stored.text


@contextmanager
def _refusing_unreadable() -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        raise Refusal(f"The word list cannot be read: {error.placed_cause}.") from None


def _uploaded(upload: str, label: str) -> _ReadList:
    with upload_on_disk(upload) as scratch:
        files = [path for path in scratch.rglob("*") if path.is_file()]
        if len(files) != 1:
            raise Refusal("A word list is one file. Add a source for each.")
        return _read(files[0], label)


def _typed(text: str, label: str) -> _ReadList:
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "words.txt")
        path.write_text(text, encoding="utf-8")
        return _read(path, label)


def _read(path: Path, label: str) -> _ReadList:
    notes = Notes()
    entries = read_word_list(path, label, lambda heading: notes.leave_out("Cells of other columns", name=heading))
    return _ReadList(read_text(path), entries, notes.notes)
