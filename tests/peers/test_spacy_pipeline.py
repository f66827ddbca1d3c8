import sys
from importlib import import_module

import pytest

from formats.annotated.documents import Document
from suggesters.base import PredictedPage, PredictedSpan, SuggesterFailed
from suggesters.spacy_pipeline import SpacyPipeline

TEXT = "\U0001d504 King Aga-\nmemnon left\n\nfor New\nTroy."


@pytest.fixture
def spacy(peers, monkeypatch):
    packages = next(peers.glob("spacy/lib/*/site-packages"))
    monkeypatch.setattr(sys, "path", [*sys.path, str(packages)])  # as if the extra were installed
    return import_module("spacy")


def saved(nlp, folder):
    nlp.to_disk(folder)
    return SpacyPipeline(str(folder))


def test_entities_and_span_groups_are_placed_in_the_pages_text(spacy, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PER", "pattern": "Agamemnon"}])
    nlp.add_pipe("span_ruler").add_patterns([{"label": "LOC", "pattern": each} for each in ("New Troy", "Troy")])
    pipeline = saved(nlp, tmp_path)
    page, empty = pipeline.predict([Document(TEXT), Document("")])
    assert (pipeline.labels, pipeline.whole_page) == (["LOC", "PER"], False)
    assert page.spans == [PredictedSpan(7, 18, "PER"), PredictedSpan(29, 37, "LOC"), PredictedSpan(33, 37, "LOC")]
    assert not empty.spans


def test_a_span_categorisers_scores_are_kept(spacy, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("spancat", config={"threshold": 0.0}).add_label("PER")
    nlp.initialize()
    (page,) = saved(nlp, tmp_path).predict([Document("Helen")])
    assert page.spans == [PredictedSpan(0, 5, "PER", pytest.approx(nlp("Helen").spans["sc"].attrs["scores"][0]))]


def test_text_categories_label_the_page(spacy, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("textcat")
    examples = [
        spacy.training.Example.from_dict(nlp.make_doc(text), {"cats": {"verse": is_verse, "prose": not is_verse}})
        for text, is_verse in (("thou art", True), ("the price", False))
    ]
    nlp.initialize(lambda: examples)
    for _ in range(20):
        nlp.update(examples)
    pipeline = saved(nlp, tmp_path)
    verse, prose, empty = pipeline.predict([Document("thou\nart"), Document("the price"), Document(" ")])
    assert pipeline.whole_page
    assert (verse.label, prose.label, empty) == ("verse", "prose", PredictedPage([]))
    assert verse.score == pytest.approx(nlp("thou art").cats["verse"])


def test_pipelines_that_cannot_suggest(spacy, tmp_path):
    with pytest.raises(SuggesterFailed, match="cannot be loaded"):
        SpacyPipeline(str(tmp_path / "missing"))
    with pytest.raises(SuggesterFailed, match="marks no entities"):
        saved(spacy.blank("en"), tmp_path)
