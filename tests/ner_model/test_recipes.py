import json
from dataclasses import replace
from random import Random

import pytest
import torch

from formats.annotated.documents import Document, Span
from ner_model.augmenting import Augmenter
from ner_model.languages import language_of_texts
from ner_model.network import Network
from ner_model.recipes import RECIPES
from ner_model.scoring import score_tagged
from ner_model.tagging import tag_texts
from ner_model.texts import TokenizedText
from ner_model.training import TrainingSetup, train
from tests.support.entities import QUICK, stories, tiny_bert

ENGLISH = "The old man walked to the house by the river, and nobody there knew who he was or what he wanted. "
GERMAN = "Der alte Mann ging zu dem Haus am Fluss, und niemand dort wusste, wer er war oder was er wollte. "


def page(sentence, times=4):
    return TokenizedText.of(Document(sentence * times, [Span(0, 11, "PER")]))


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        ([page(ENGLISH)] * 10, "en"),
        ([page(GERMAN)] * 10, "de"),
        ([page(GERMAN, 2)], "de"),
        ([page(ENGLISH)] * 19 + [page(GERMAN)], "en"),
        ([page(ENGLISH)] * 6 + [page(GERMAN)] * 4, "mul"),
        ([page(ENGLISH)] * 6 + [page("xq zzkt vvb oiu ghh ptk rrn llz ", 11)] * 4, "en"),
        ([page("Tom Jones ran", 1)], ""),
    ],
)
def test_the_language_of_a_corpus(texts, language):
    assert language_of_texts(texts) == language


def test_the_language_chooses_the_encoder_unless_one_is_named(tmp_path):
    english = tiny_bert(tmp_path / "english")
    multilingual = tiny_bert(tmp_path / "multilingual")
    recipe = replace(QUICK, encoder=english, multilingual_encoder=multilingual, layers=2)

    def chosen(recipe, sentence):
        network = train(recipe, TrainingSetup([page(sentence)], most_steps=1))
        return network.card["encoder"], network.card["language"], len(network.reader.mix)

    assert chosen(recipe, ENGLISH) == (english, "en", 2)
    assert chosen(recipe, GERMAN) == (multilingual, "de", 2)
    assert chosen(recipe.with_encoder(english), GERMAN) == (english, "de", 3)


@pytest.mark.parametrize("name", ["default", "fast", "large"])
def test_every_recipe_with_an_encoder_has_one_for_other_languages(name):
    encoders = {language: RECIPES[name].for_language(language).encoder for language in ("en", "", "fr", "mul")}
    assert encoders["en"] == encoders[""] != encoders["fr"] == encoders["mul"]


def test_frozen_layers_are_saved_as_they_came_and_at_least_half_learn(tmp_path):
    recipe = replace(QUICK, encoder=tiny_bert(tmp_path / "bert"), frozen_layers=4)
    network = train(recipe, TrainingSetup(stories(range(3)), most_steps=3))
    fresh = Network.new(recipe, network.head.scheme, [])
    layers = zip(network.reader.encoder.encoder.layer, fresh.reader.encoder.encoder.layer, strict=True)
    unchanged = [torch.equal(trained.output.dense.weight, new.output.dense.weight) for trained, new in layers]
    assert unchanged == [True, False, False]


def test_a_model_of_format_1_goes_on_reading_a_space_before_every_token(tmp_path):
    recipe = replace(QUICK, encoder=tiny_bert(tmp_path / "bert"))
    setup = TrainingSetup(stories(range(3)), most_steps=1)
    train(recipe, setup).save(tmp_path / "model")
    assert Network.load(tmp_path / "model").recipe.spaced_as_in_print
    description = json.loads((tmp_path / "model/model.json").read_text())
    del description["recipe"]["spaced_as_in_print"]
    (tmp_path / "model/model.json").write_text(json.dumps(description | {"format": 1}))
    assert not train(recipe, setup, Network.load(tmp_path / "model")).recipe.spaced_as_in_print


def test_swapped_mentions_keep_every_span_on_a_mention_of_its_label():
    text = "Tom met Anne of Green Gables\nO Mary Ann Evans\nin New York"
    places = [("Tom", "PER"), ("Anne of Green Gables", "PER"), ("Green Gables", "LOC"), ("Mary Ann Evans", "PER")]
    spans = [Span(text.index(words), text.index(words) + len(words), label) for words, label in places]
    verse = Span(text.index("O Mary"), text.index("\nin"), "POETRY", region=True)
    original = TokenizedText.of(Document(text, [*spans, verse]))
    augmenter = Augmenter([original], 0, Random(0))
    variants = [augmenter.varied(original) for _ in range(60)]
    assert len({tuple(each.words) for each in variants}) == 4
    for variant in variants:
        assert {(variant.mention(span), span.label) for span in variant.entities} <= set(places)
        assert {variant.mention(span) for span in variant.regions} <= {"O Tom", "O Mary Ann Evans"}


def test_misreading_changes_about_its_share_of_the_words():
    original = TokenizedText(["season"] * 150)
    varied = Augmenter([original], 0.2, Random(0)).varied(original)
    assert 15 < sum(word != "season" for word in varied.words) < 45


def test_every_corpus_of_a_cross_training_is_learned_from():
    own = stories(range(4))
    first = stories(range(10, 14), PER="WHO")
    second = stories(range(20, 24), LOC="WHERE")
    reversed_second = [replace(text, words=text.words[::-1]) for text in second]
    recipe = replace(QUICK, least_steps=30)
    both, spoilt = (train(recipe, TrainingSetup(own, others=[first, each])) for each in (second, reversed_second))
    assert both.card["cross_training_words"] == sum(text.word_count for text in first + second)
    unseen = stories(range(100, 104))
    assert score_tagged(tag_texts(both, unseen)).f1 > score_tagged(tag_texts(spoilt, unseen)).f1
