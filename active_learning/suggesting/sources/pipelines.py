"""Other people's models that run in the worker. Admins choose among those that the site's settings name.

Flair needs other versions of our libraries, so it runs as a server, and is added as an ML backend.
"""

import threading
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from importlib import import_module
from importlib.util import find_spec

from django.conf import settings
from rest_framework import serializers

from active_learning.models import Suggester
from active_learning.suggesting.labels import note_labels
from active_learning.suggesting.sources.base import Reader, Report, Source
from annotations.core.kind_parts import Learner
from annotations.core.task_kind import kind_of
from annotations.models import SuggestionSource
from corpus.models import Page
from formats.annotated.documents import Document
from jobs.waiting import wait_for
from suggesters.base import PredictedPage, SuggesterFailed
from suggesters.hugging_face import HuggingFaceTagger
from suggesters.spacy_pipeline import SpacyPipeline

_KEPT_IN_MEMORY = 4
_loading = threading.Lock()  # loading a model patches PyTorch for the whole process


class _SharedModel:
    """Several projects' jobs may use one model, and its tokenizer serves one thread at a time."""

    def __init__(self, model: HuggingFaceTagger | SpacyPipeline, span_labels: set[str], page_labels: set[str]) -> None:
        self.span_labels = span_labels
        self.page_labels = page_labels
        self._model = model
        self._turn = threading.Lock()

    def read(self, _: Sequence[Page], documents: Sequence[Document]) -> list[PredictedPage]:
        with self._turn:
            return self._model.predict(documents)


@lru_cache(_KEPT_IN_MEMORY)
def _from_hugging_face(name: str) -> _SharedModel:
    with _loading:
        import_module("active_learning.tagger.networks")  # which keeps PyTorch to half the cores
        model = HuggingFaceTagger(name)
    labels = set(model.labels)
    return _SharedModel(model, set(), labels) if model.whole_page else _SharedModel(model, labels, set())


@lru_cache(_KEPT_IN_MEMORY)
def _from_spacy(name: str) -> _SharedModel:
    model = SpacyPipeline(name)
    return _SharedModel(model, model.span_labels, model.page_labels)


class ModelSettings(serializers.Serializer):
    model = serializers.CharField(max_length=255)


class _Pipeline(Source):
    settings_form = ModelSettings
    choice_setting = "model"
    load: Callable[[str], _SharedModel]
    setting: str

    def choices(self) -> list[str]:
        return list(getattr(settings, self.setting))

    def why_not_offered(self) -> str:
        return "" if self.choices() else f"The site's setting SCANSION_{self.setting} names none."

    def reader(self, suggester: Suggester, report: Report) -> Reader:
        name = suggester.settings["model"]
        model = wait_for(partial(self.load, name), partial(report, f"Fetching {name}"))
        takes_spans = kind_of(suggester.project).answers.takes_spans
        labels = model.span_labels if takes_spans else model.page_labels
        if not labels:
            raise SuggesterFailed(f"{name} gives no {'spans' if takes_spans else 'labels for whole pages'}.")
        note_labels(suggester, labels)
        return model.read


class HuggingFace(_Pipeline):
    name = "hugging_face"
    title = "Hugging Face tagger"
    learners = frozenset({Learner.TAGGER})
    shown_as = SuggestionSource.READY
    load = staticmethod(_from_hugging_face)
    setting = "NER_TAGGERS"


class HuggingFaceClassifier(_Pipeline):
    name = "text_classifier"
    title = "Hugging Face text classifier"
    learners = frozenset({Learner.CLASSIFIER})
    load = staticmethod(_from_hugging_face)
    setting = "TEXT_CLASSIFIERS"


class Spacy(_Pipeline):
    name = "spacy"
    title = "spaCy pipeline"
    load = staticmethod(_from_spacy)
    setting = "SPACY_PIPELINES"

    def why_not_offered(self) -> str:
        return super().why_not_offered() or ("" if find_spec("spacy") else "spaCy is not installed on this site.")
