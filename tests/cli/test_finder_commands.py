import io
import json

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from poetry_model.experiments.comparison import Comparison
from poetry_model.features import FEATURE_NAMES
from poetry_model.finder.features import describe_lines
from poetry_model.finder.network import Finder
from tests.poetry_model.test_finder import pages_of
from tests.support import files
from tests.support.poems import FERRY, ORCHARD, PROSE, QUOTED_LINES, QUOTING, set_in


def run(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), "--json", stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue())


@pytest.fixture
def folder(tmp_path):
    """Four books, each of verse, prose, verse, prose, and a page with no label."""
    pages = (set_in(FERRY), f"{PROSE}\n{PROSE}", set_in(ORCHARD), PROSE, QUOTING)
    files.write(tmp_path / "books", {f"{book}_djvu.xml": files.djvu(*pages) for book in "abcd"})
    lines = [f"{book};{row}" for book in "abcd" for row in ("1;0-7;verse", "2;0;other", "3;0-7;Verse", "4;0;other")]
    labels = [f"{b},{n},{'POETRY' if n % 2 else 'PROSE'},{n < 3},{b == 'd'}" for b in "abcd" for n in range(1, 5)]
    tables = {
        "lines.csv": ["Book;Leaf;Line;Role", *lines],
        "pages.csv": ["book,leaf,label,random_sample,held_out", *labels],
    }
    return files.write(tmp_path, {name: "\n".join(rows) for name, rows in tables.items()})


def test_a_finder_is_trained_tested_by_book_and_finds_verse_in_a_setting_that_it_never_saw(folder):
    card = run(
        "train_finder",
        folder / "books",
        "--labels",
        folder / "lines.csv",
        "--out",
        folder / "m",
        "--rounds=2",
        "--folds=2",
    )
    assert (card["folds"], card["by_book"]["page_f1"], card["labelled_pages"]) == ([["a", "c"], ["b", "d"]], 1, 16)
    finder = Finder.from_bytes((folder / "m").read_bytes())
    assert finder.predict(describe_lines(pages_of(QUOTING))).verse_lines() == [QUOTED_LINES]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("z;1;0;verse", "leaf 1 of z"),
        ("a;5;99;verse", "line 99"),
        ("a;1;0;title", "already"),
        ("a;5;x;verse", "line 18"),
    ],
)
def test_labels_that_do_not_fit_the_books_are_refused(folder, row, cause):
    (folder / "lines.csv").write_text((folder / "lines.csv").read_text() + f"\n{row}")
    with pytest.raises(CommandError, match=f"lines.csv: .*{cause}"):
        run("train_finder", folder / "books", "--labels", folder / "lines.csv", "--out", folder / "m")


def test_the_comparison_has_every_model_on_folds_the_random_subset_and_new_books(folder):
    files.write(folder, {"poem.txt": "\n".join([FERRY] * 10), "prose.txt": PROSE * 10})
    texts = ("--poems", folder / "poem.txt", "--prose", folder / "prose.txt")
    table = run("compare_finders", folder / "books", "--labels", folder / "pages.csv", "--out", folder / "out", *texts)
    assert len(table) == 14
    assert {test: each["pages"] for test, each in table["Scansion"].items()} == {
        "by_book": 12,
        "random": 6,
        "generalization": 4,
    }
    assert all(
        table[name]["generalization"]["auc"] == 1
        for name in ("Scansion", "Word-LSTM", "Language model", "Random forest")
    )
    assert {path.name for path in (folder / "out").iterdir()} == {
        "comparison.csv",
        "comparison.md",
        "comparison.png",
        "roc.png",
    }


def test_no_model_learns_from_the_book_that_it_scores_or_from_one_held_out():
    books = np.repeat(list("abcdefg"), 2)
    comparison = Comparison(list(books), np.arange(14) % 2 == 0, np.zeros(14, bool), books == "g")
    assert sorted(row for _, test in comparison.splits for row in test) == list(range(14))
    assert not any({*books[train]} & {*books[test], "g"} for train, test in comparison.splits)


def test_in_simulation_the_model_finds_poetry_sooner_than_chance(tmp_path):
    random = np.random.default_rng(0)
    rows = []
    for page in range(300):
        features = dict(zip(FEATURE_NAMES, random.normal(2 * (page % 3 == 0), 1, 37).tolist(), strict=True))
        rows.append({"book": f"b{page // 2}", "label": "PROSE" if page % 3 else "POETRY", "features": features})
    (tmp_path / "rows").write_text("\n".join(map(json.dumps, rows)))
    mixes = ("--mix=random", "--mix=certain", "--seeds=3", "--budget=20")
    found = run("simulate", "--features", tmp_path / "rows", "--prevalence=0.1", "--out", tmp_path, *mixes)
    assert (found["pages"], found["positives"]) == (222, 22)
    assert found["mixes"]["certain"]["median"] < 70 < 150 < found["mixes"]["random"]["median"]


def test_the_simulator_replays_the_text_strategies_on_books(folder):
    arguments = ("--labels", folder / "lines.csv", "--terms=robin", "--mix=text", "--seeds=2", "--out", folder / "out")
    found = run("simulate", folder / "books", *arguments)
    assert (found["pages"], found["mixes"]["text"]["median_found"][0]) == (16, 1)
    assert (folder / "out/simulation.png").stat().st_size
