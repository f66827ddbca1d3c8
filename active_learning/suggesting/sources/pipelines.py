"""Other people's taggers that run in the worker. Admins choose among those that the site's settings name."""

import threading
from collections.abc import Sequence
from functools import lru_cache, partial
from importlib.util import find_spec
from typing import Protocol

from django.conf import settings
from django.utils.module_loading import import_string
from rest_framework import serializers

from active_learning.models import Suggester
from active_learning.suggesting.labels import note_labels
from active_learning.suggesting.sources.base import Reader, Report, Source
from annotations.core.kind_parts import Learner
from annotations.models import SuggestionSource
from corpus.models import Page
from formats.annotated.documents import Document
from jobs.waiting import wait_for
from suggesters.base import PredictedPage

_KEPT_IN_MEMORY = 4
_loading = threading.Lock()  # loading a model patches PyTorch for the whole process


class Tagger(Protocol):
    @property
    def labels(self) -> Sequence[str]: ...

    def predict(self, documents: Sequence[Document]) -> list[PredictedPage]: ...


class _SharedTagger:
    """Several projects' jobs may use one tagger, and its tokenizer serves one thread at a time."""

    def __init__(self, tagger_class: str, name: str) -> None:
        with _loading:
            self._tagger: Tagger = import_string(tagger_class)(name)
            self.labels = list(self._tagger.labels)
        self._turn = threading.Lock()

    def predict(self, documents: Sequence[Document]) -> list[PredictedPage]:
        with self._turn:
            return self._tagger.predict(documents)


_loaded = lru_cache(_KEPT_IN_MEMORY)(_SharedTagger)


class ModelSettings(serializers.Serializer):
    model = serializers.CharField(max_length=255)


class _Pipeline(Source):
    learners = frozenset({Learner.TAGGER})
    settings_form = ModelSettings
    choice_setting = "model"
    tagger_class: str
    setting: str
    package: str

    def choices(self) -> list[str]:
        return list(getattr(settings, self.setting))

    def why_not_offered(self) -> str:
        if not self.choices():
            return f"The site's setting SCANSION_{self.setting} names none."
        return "" if find_spec(self.package) else f"The package {self.package} is not installed on this site."

    def reader(self, suggester: Suggester, report: Report) -> Reader:
        name = suggester.settings["model"]
        tagger = wait_for(partial(_loaded, self.tagger_class, name), partial(report, f"Fetching {name}"))
        note_labels(suggester, tagger.labels)

        def read(_: Sequence[Page], documents: Sequence[Document]) -> list[PredictedPage]:
            return tagger.predict(documents)

        return read


class HuggingFace(_Pipeline):
    name = "hugging_face"
    title = "Hugging Face tagger"
    shown_as = SuggestionSource.READY
    tagger_class = "suggesters.hugging_face.HuggingFaceTagger"
    setting = "NER_TAGGERS"
    package = "transformers"


class Spacy(_Pipeline):
    name = "spacy"
    title = "spaCy pipeline"
    tagger_class = "suggesters.spacy_pipeline.SpacyPipeline"
    setting = "SPACY_PIPELINES"
    package = "spacy"


class Flair(_Pipeline):
    name = "flair"
    title = "Flair tagger"
    tagger_class = "suggesters.flair_tagger.FlairTagger"
    setting = "FLAIR_TAGGERS"
    package = "flair"
