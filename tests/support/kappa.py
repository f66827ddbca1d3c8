import pytest
from sklearn.metrics import cohen_kappa_score


def assert_kappas_match_scikit_learn(rows, report):
    assert report["pairs"]
    for pair in report["pairs"]:
        first, second = (
            {(row["book"], row["leaf"]): row for row in rows if row["annotator"] == name and row["label"]}
            for name in (pair["first"], pair["second"])
        )
        both = first.keys() & second.keys()
        for measure, column in (("scores", "label"), ("positive_or_not", "positive")):
            expected = cohen_kappa_score(*([answers[page][column] for page in both] for answers in (first, second)))
            assert pair[measure]["pages"] == len(both)
            assert pair[measure]["cohen"]["value"] == pytest.approx(expected, abs=1e-12)
