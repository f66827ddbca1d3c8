import pytest
import torch
import transformers

from formats.annotated.documents import Document
from suggesters.base import PredictedPage, SuggesterFailed
from suggesters.hugging_face import HuggingFaceTagger
from tests.support.entities import tiny_bert


def classifier(folder, biases, **settings):
    """Whatever the text, its logits are the biases."""
    config = transformers.BertConfig.from_pretrained(tiny_bert(folder), id2label=dict(enumerate(biases)), **settings)
    model = transformers.BertForSequenceClassification(config)
    model.classifier.weight.data.zero_()
    model.classifier.bias.data = torch.tensor(list(biases.values()))
    model.save_pretrained(folder)
    return HuggingFaceTagger(str(folder))


def test_spans_have_scores_and_reach_the_end_of_words_that_take_many_pieces(tmp_path):
    tagger = HuggingFaceTagger(tiny_bert(tmp_path, ["O", "B-PER", "I-PER"]))
    text = " ".join(["qzqzqzqzqzqz"] * 100)
    page, empty = tagger.predict([Document(text), Document("")])
    assert (tagger.labels, tagger.whole_page) == (["PER"], False)
    assert [(span.start, span.end, span.label) for span in page.spans] == [(0, len(text), "PER")]
    assert page.spans[0].score == pytest.approx(1)
    assert not empty.spans


def test_a_text_classifier_labels_pages_of_any_length(tmp_path):
    tagger = classifier(tmp_path, {"verse": 1.0, "prose": 0.0})
    short, long, empty = tagger.predict([Document("rain"), Document("rain " * 1200), Document("\n")])
    assert (tagger.labels, tagger.whole_page) == (["prose", "verse"], True)
    assert [(page.label, round(page.score, 3)) for page in (short, long)] == [("verse", 0.731)] * 2
    assert empty == PredictedPage()


def test_labels_that_are_not_exclusive_may_all_be_unlikely(tmp_path):
    tagger = classifier(tmp_path, {"verse": -1.0, "prose": -3.0}, problem_type="multi_label_classification")
    assert tagger.predict([Document("rain")]) == [PredictedPage()]


def test_other_models_are_refused(tmp_path):
    with pytest.raises(SuggesterFailed, match="not a token-classification model"):
        HuggingFaceTagger(tiny_bert(tmp_path / "encoder"))
    with pytest.raises(SuggesterFailed, match="a number, not a label"):
        classifier(tmp_path / "rater", {"stars": 0.0})
