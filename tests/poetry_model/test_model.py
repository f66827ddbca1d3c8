import io
import json

import numpy as np
import pytest

from formats.page import build_page
from poetry_model.features import FEATURE_NAMES, book_features
from poetry_model.forest import Forest
from poetry_model.training import fit_forest, fit_trees, forest_scores, learning_curve


def test_features_of_a_page_worked_out_on_paper():
    lines = [
        [("The", (10, 0, 20, 9)), ("sea,", (25, 0, 60, 9))],
        [],
        [("no", (30, 20, 40, 29)), ("12", (50, 20, 90, 29))],
    ]
    rows = book_features([build_page([], 100, 100), build_page(lines, 100, 100)])
    assert rows.shape == (2, 37) == (2, len(set(FEATURE_NAMES)))
    assert not rows[0].any()
    expected = {
        "left_margin_min": 0.1,
        "left_margin_max": 0.5,  # the empty line
        "left_margin_stddev": (0.08 / 3) ** 0.5,
        "right_margin_total": 2.0,
        "words_per_line_mean": 4 / 3,
        "cap_lines_total": 1,
        "cap_lines_count": 3,
        "cap_words_mean": 1 / 4,
        "cap_letters": 1 / 11,
        "digits_letters": 2 / 11,
        "alphanum_letters": 8 / 11,
        "scaled_punct": 1,
        "num_words": 4,
        "scaled_len": 2,
        "page_fraction": 0.5,
    }
    found = dict(zip(FEATURE_NAMES, rows[1], strict=True))
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_feature_names_are_those_of_foleys_data(shared_data):
    with (shared_data / "labels/foley-pages.jsonl").open() as rows:
        assert set(json.loads(next(rows))["features"]) - {"stopwords"} == set(FEATURE_NAMES)


@pytest.fixture
def features():
    return np.random.default_rng(0).normal(size=(2300, 5)).astype(np.float32)


def test_the_stored_forest_scores_as_scikit_learn_does(features):
    train = features[:120]
    positive = features[:120, 0] + features[:120, 1] ** 2 > 1
    stored = Forest.from_bytes(fit_forest(train, positive, seed=3).to_bytes({}))
    assert stored.score(features) == pytest.approx(fit_trees(train, positive, 3).predict_proba(features)[:, 1])


def test_a_model_from_a_later_format_is_refused():
    buffer = io.BytesIO()
    np.savez(buffer, format_version=2)
    with pytest.raises(ValueError, match="newer Scansion"):
        Forest.from_bytes(buffer.getvalue())


def test_one_class_is_never_trained_on(features):
    with pytest.raises(ValueError, match="both"):
        fit_forest(features[:9], np.zeros(9, dtype=bool))
    books = np.arange(40) % 4
    assert curve_of(features[:40], books == 0, books) == []


def test_the_curve_rises_with_real_signal(features):
    curve = curve_of(features[:200], features[:200, 0] > 0, np.arange(200) % 10)
    assert [point.pages for point in curve] == [20, 40, 80, 120, 160]
    assert curve[0].auc < curve[-1].auc > 0.97


def test_the_curve_gains_nothing_from_knowing_a_book(features):
    """Each book has its own look and one class, so only a leak between folds could score well."""
    books = np.arange(400) // 10
    looks = features[books] + features[1000:1400] / 100
    assert curve_of(looks, books % 2 == 0, books)[-1].auc < 0.75


def curve_of(features, positive, books):
    return learning_curve(forest_scores(features, positive, 0), positive, books)[0]
