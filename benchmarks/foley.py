"""Foley's forest, trained on his feature_file pages and run on labelled books.

python -m benchmarks.foley foley-pages.jsonl BOOKS verse-lines.tsv
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import f1_score, roc_auc_score

from cli.labelled_books import each_book, whole_pages
from formats.line_labels import read_line_labels
from poetry_model.features import book_features
from poetry_model.foley_pages import read_feature_rows
from poetry_model.training import TREES


def main(feature_file: Path, books: Path, table: Path) -> None:
    foleys_pages = read_feature_rows(feature_file)
    forest = RandomForestClassifier(TREES, random_state=0).fit(foleys_pages.features, foleys_pages.positive)
    features = {}
    for book in each_book([books]):
        pages = whole_pages(book)
        for leaf, row in zip(pages, book_features(list(pages.values())), strict=True):
            features[book.identifier, leaf] = row
    labels = read_line_labels(table)
    scores = forest.predict_proba([features[page] for page in labels])[:, 1]
    verse_share = np.array([np.mean([role.startswith("verse") for role in each.values()]) for each in labels.values()])
    poetry = verse_share > 0
    embedded = poetry & (verse_share < 0.5)
    print(f"page AUC {roc_auc_score(poetry, scores):.3f}, page F1 {f1_score(poetry, scores >= 0.5):.3f}")
    print(f"pages found, of {embedded.sum()} where under half the lines are verse: {(scores[embedded] >= 0.5).sum()}")
    print(f"labelled books that his pages are from too: {len(set(foleys_pages.books) & {book for book, _ in labels})}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
