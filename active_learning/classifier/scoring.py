"""Scoring pages with a project's model."""

import hashlib

import numpy as np
from django.core.files.storage import default_storage
from numpy.typing import NDArray

from active_learning.models import ModelVersion, StoredScores
from active_learning.profiles.cache import book_profile
from annotations.models import Project
from poems.lines import book_lines
from poems.starter import looks_for_poetry
from poetry_model.finder.features import describe_lines
from poetry_model.finder.network import STARTER, Finder
from poetry_model.forest import Forest

STARTER_NUMBER = 0


class Scorer:
    def __init__(self, model: ModelVersion | None) -> None:
        """With no model, it uses the starter finder."""
        self.model = model
        self.number = model.number if model else STARTER_NUMBER
        source = default_storage.open(model.file) if model else STARTER.open("rb")
        with source as file:
            content = file.read()
        self._digest = hashlib.sha256(content).hexdigest()
        self._predictor = Forest.from_bytes(content) if model and not model.is_finder else Finder.from_bytes(content)

    @classmethod
    def of(cls, project: Project) -> "Scorer | None":
        model = ModelVersion.current(project)
        return cls(model) if model or looks_for_poetry(project) else None

    def book_scores(self, book_id: int) -> NDArray[np.float64]:
        """A score for each page, in the book's order. A finder is slow, so its scores are cached."""
        if isinstance(self._predictor, Forest):
            return self._predictor.score(book_profile(book_id).features)
        if stored := StoredScores.objects.filter(book=book_id, finder=self._digest).first():
            return np.frombuffer(stored.scores)
        scores = self._predictor.predict(describe_lines(list(book_lines(book_id).values()))).scores
        row = StoredScores(book_id=book_id, finder=self._digest, model=self.model, scores=scores.tobytes())
        StoredScores.objects.bulk_create([row], ignore_conflicts=True)
        return scores
