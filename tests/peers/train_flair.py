"""Train a tiny tagger and a tiny text classifier, in Flair's environment: python train_flair.py FOLDER"""

import sys
from pathlib import Path

import flair
import torch
from flair.data import Corpus, Sentence
from flair.embeddings import DocumentPoolEmbeddings, OneHotEmbeddings
from flair.models import SequenceTagger, TextClassifier

flair.set_seed(0)
sentences = [Sentence("King Agamemnon left ."), Sentence("He sailed for New Troy .")]
sentences[0][1:2].add_label("ner", "PER")
sentences[1][3:5].add_label("ner", "LOC")
sentences[0].add_label("genre", "verse")
sentences[1].add_label("genre", "prose")
corpus = Corpus(sentences, sample_missing_splits=False)


def words():
    return OneHotEmbeddings.from_corpus(corpus, embedding_length=16, min_freq=1)


models = {
    "tagger": SequenceTagger(words(), corpus.make_label_dictionary("ner"), "ner", use_rnn=False, use_crf=False),
    "classifier": TextClassifier(
        DocumentPoolEmbeddings([words()]), label_type="genre", label_dictionary=corpus.make_label_dictionary("genre")
    ),
}
for name, model in models.items():
    optimiser = torch.optim.Adam(model.parameters(), 0.05)
    model.eval()  # no dropout
    for _ in range(60):
        for sentence in sentences:
            sentence.clear_embeddings()
        optimiser.zero_grad()
        model.forward_loss(sentences)[0].backward()
        optimiser.step()
    model.save(Path(sys.argv[1], f"{name}.pt"))
