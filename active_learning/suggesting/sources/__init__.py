"""The table of sources."""

from active_learning.models import Suggester
from active_learning.suggesting.sources.base import Source
from active_learning.suggesting.sources.chat import ChatServer
from active_learning.suggesting.sources.classifier import Classifier
from active_learning.suggesting.sources.ml_backend import MlBackendServer
from active_learning.suggesting.sources.pipelines import HuggingFace, HuggingFaceClassifier, Spacy
from active_learning.suggesting.sources.predictions_file import PredictionsFile
from active_learning.suggesting.sources.word_list import WordListSource

SOURCES: dict[str, Source] = {
    source.name: source
    for source in (
        WordListSource(),
        PredictionsFile(),
        HuggingFace(),
        HuggingFaceClassifier(),
        Spacy(),
        MlBackendServer(),
        ChatServer(),
        Classifier(),
    )
}


def source_of(suggester: Suggester) -> Source:
    return SOURCES[suggester.source]
