import json
from copy import deepcopy
from dataclasses import replace

import pytest
import torch

from formats.annotated.documents import Document, Span
from formats.errors import FormatError
from ner_model.network import FORMAT_VERSION, Network
from ner_model.quantising import QuantisedLinear
from ner_model.ready import ReadyTagger
from ner_model.recipes import THESIS_PARTS
from ner_model.scoring import score_tagged, token_aucs
from ner_model.tagging import for_tagging, tag_texts
from ner_model.texts import TokenizedText, TokenSpan
from ner_model.training import TrainingSetup, train
from ner_model.windows import windows
from tests.support.entities import QUICK, document, stories, tiny_bert

TRAINING = stories(range(12), lines=12)
UNSEEN = stories(range(100, 106))


@pytest.fixture(scope="module", params=["thesis", "encoder"])
def network(request, tmp_path_factory):
    encoder = tiny_bert(tmp_path_factory.mktemp("bert")) if request.param == "encoder" else ""
    return train(replace(QUICK, encoder=encoder), TrainingSetup(TRAINING))


def f1(network, tests=UNSEEN):
    return score_tagged(tag_texts(network, tests)).overall.f1


def test_it_finds_nested_names_that_it_has_never_seen(network):
    assert f1(network) > 0.97
    assert token_aucs(list(tag_texts(network, UNSEEN)))["ENT"] > 0.99


def test_no_span_is_lost_where_two_windows_meet(network):
    [long] = stories([200], lines=400)
    boundaries = [window.kept.start for window in windows(len(long.words))]
    cut = {span for span in long.entities if any(span.first < boundary <= span.last for boundary in boundaries)}
    [tagged] = tag_texts(network, [long])
    assert len(cut) > 5
    assert cut <= set(tagged.entities())


def test_what_shares_its_batch_does_not_change_a_text(network):
    [alone] = tag_texts(network, UNSEEN[:1])
    together = list(tag_texts(network, [*UNSEEN, *stories([7], 9)]))
    assert alone.probabilities == pytest.approx(together[0].probabilities, abs=1e-4)


def test_it_is_the_same_after_saving_and_quantising(network, tmp_path):
    network.save(tmp_path)
    loaded = for_tagging(Network.load(tmp_path))
    assert [each.spans() for each in tag_texts(loaded, UNSEEN)] == [each.spans() for each in tag_texts(network, UNSEEN)]


@pytest.mark.parametrize("content", ["", " \n ", "\u200b", "x" * 50_000, "📖 先娶王女 [SEP] \x00", "\ufdfa " * 300])
def test_any_text_can_be_tagged(network, content):
    [tagged] = tag_texts(network, [TokenizedText.of(Document(content))])
    assert all(0 <= span.start < span.end <= len(content) for span in tagged.spans())


def test_a_warm_start_keeps_old_labels_and_takes_a_new_one(network):
    renamed = stories(range(12), lines=12, ORG="BANK")
    scores = {
        name: score_tagged(
            tag_texts(train(network.recipe, TrainingSetup(renamed, most_steps=2), earlier), UNSEEN)
        ).entities
        for name, earlier in {"warm": deepcopy(network), "afresh": None}.items()
    }
    assert scores["warm"]["PER"].f1 > 0.9 > 0.3 > scores["afresh"]["PER"].f1
    assert scores["warm"]["ORG"].predicted == 0


def test_regions_and_two_labels_on_one_span():
    def page(seed):
        plain = document(seed, lines=3)
        verse = "O moon so pale\nO moon so cold"
        text = f"{plain.text}\n{verse}\nIt was late ."
        twins = [replace(span, label="MAN") for span in plain.spans if span.label == "PER"]
        region = Span(len(plain.text) + 1, len(plain.text) + 1 + len(verse), "POETRY", region=True)
        return Document(text, [*plain.spans, *twins, region])

    network = train(QUICK, TrainingSetup([TokenizedText.of(page(seed)) for seed in range(24)]))
    [tagged] = tag_texts(network, [TokenizedText.of(page(101))])
    assert set(tagged.spans()) == set(page(101).spans)


def test_cross_training_teaches_through_a_head_that_is_dropped():
    other = stories(range(50, 60), PER="WHO", LOC="WHERE", ORG="MISC")
    backwards = [
        replace(tokenized, words=tokenized.words[::-1]) for tokenized in other
    ]  # the same shapes, with nothing to learn
    cross_trained, on_nonsense = (
        train(QUICK, TrainingSetup(TRAINING, others=[each], most_steps=12)) for each in (other, backwards)
    )
    assert cross_trained.head.scheme.entities == ["LOC", "ORG", "PER"]
    assert (
        token_aucs(list(tag_texts(cross_trained, UNSEEN)))["ENT"]
        > token_aucs(list(tag_texts(on_nonsense, UNSEEN)))["ENT"]
    )


def test_the_same_seed_gives_the_same_model_and_each_ablation_another():
    def probabilities(*without):
        [tagged] = tag_texts(train(replace(QUICK, without=without), TrainingSetup(TRAINING, most_steps=2)), UNSEEN[:1])
        return tuple(tagged.any_entity)

    assert probabilities() == probabilities()
    assert len({probabilities(), *map(probabilities, THESIS_PARTS)}) == len(THESIS_PARTS) + 1


def test_given_word_vectors_stay_as_they_are_and_travel_with_the_model(tmp_path):
    glove = tmp_path / "glove.txt"
    glove.write_text("bank 0.5 1 -2\r\n\r\nrain 1 0 0\r\n")
    train(replace(QUICK, vectors=str(glove)), TrainingSetup(TRAINING, most_steps=3)).save(tmp_path / "model")
    glove.unlink()
    assert Network.load(tmp_path / "model").reader.vectors.tolist() == [[0, 0, 0], [0.5, 1, -2], [1, 0, 0]]


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="only x86 processors quantise")
def test_eight_bits_are_close_even_beside_a_huge_row():
    torch.manual_seed(0)
    plain = torch.nn.Linear(64, 32)
    rows = torch.randn(5, 64)
    rows[0] *= 1000
    assert torch.allclose(QuantisedLinear(plain)(rows)[1:], plain(rows)[1:], atol=0.04)


def test_a_damaged_or_later_model_is_refused_plainly(tmp_path):
    train(QUICK, TrainingSetup(TRAINING, most_steps=1)).save(tmp_path)
    (tmp_path / "weights.safetensors").write_bytes(b"cut short")
    with pytest.raises(FormatError, match="damaged"):
        Network.load(tmp_path)
    (tmp_path / "model.json").write_text(json.dumps({"format": FORMAT_VERSION + 1}))
    with pytest.raises(FormatError, match="later Scansion"):
        Network.load(tmp_path)


def test_a_ready_taggers_span_survives_windows_and_line_breaks(tmp_path):
    [tokenized] = stories([1], lines=40)
    [tagged] = ReadyTagger(tiny_bert(tmp_path / "tagger", ["O", "B-PER", "I-PER"])).tag([tokenized])
    assert tagged.entities() == [TokenSpan(0, len(tokenized.words) - 1, "PER")]
    with pytest.raises(FormatError, match="not a token-classification model"):
        ReadyTagger(tiny_bert(tmp_path / "encoder"))
