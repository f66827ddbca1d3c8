"""The counts are those that the rules of HIPE's strict scorer give."""

import io
import json

import pytest
from django.core.management import call_command

from tests.support.files import write
from tests.support.hipe import HEADER, TWO_DOCUMENTS, hipe, row

WORDS = ["Dr", ".", "Lyme", "won", "#", "4", "Paris", "agreed", '"']
RIGHT = "B-pers I-pers I-pers O O B-scope B-loc O O"


def evaluate(tmp_path, run, *options, gold=TWO_DOCUMENTS):
    write(tmp_path, {"gold.tsv": gold, "run.tsv": run})
    out = io.StringIO()
    files = (tmp_path / "gold.tsv", tmp_path / "run.tsv")
    call_command("evaluate", *files, *options, "--json", stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue())


def scored(tmp_path, run, *options, **given):
    found = evaluate(tmp_path, run, "--column=1", "--pred-column=1", *options, **given)
    return (found["gold"], found["predicted"], found["correct"]), " ".join(found["notes"])


def bare_run(tags, words=WORDS):
    """With no comments, no documents and no flags."""
    return hipe(*map(row, words, tags.split(" ")))


@pytest.mark.parametrize(
    ("tags", "counts", "note"),
    [
        (RIGHT, (3, 3, 3), "Tag columns left out"),
        ("b-PERS I-pers i-Pers o O B-SCOPE B-LOC O O", (3, 3, 3), "Ill-formed tags"),
        ("I-pers I-pers I-pers _ - I-scope I-loc  _", (3, 3, 3), ""),
        ("B-pers E-pers I-pers O O S-scope S-loc E-loc O", (3, 3, 2), ""),
        ("B_pers X-pers I-pers 0 O scope B-loc O O", (3, 2, 2), "not tags, read as O: 2 (0, scope)"),
        ("B-pers _ I-pers O O B-scope B-loc O O", (3, 4, 2), ""),
        ("B-pers I-pres I-pers O O B-scope B-loc O O", (3, 4, 2), "has their label: 1 (pres)"),
        ("B-pers I-pers I-pers B-date O B-scope B-loc O O", (3, 4, 3), ""),
        ("B-pers I-pers I-pers O B-scope I-scope B-loc O O", (3, 3, 3), "begin with #"),
        ("B-pers I-pers I-pers B-scope O I-scope B-loc O O", (3, 3, 2), ""),
        ("B-pers I-pers I-pers O O B-loc I-loc O O", (3, 3, 2), ""),
        ("_ _ _ _ _ _ _ _ _", (3, 0, 0), "no spans"),
    ],
)
def test_tags_as_teams_submit_them(tmp_path, tags, counts, note):
    found, notes = scored(tmp_path, bare_run(tags))
    assert found == counts
    assert note in notes


@pytest.mark.parametrize(
    "run",
    [
        TWO_DOCUMENTS,
        TWO_DOCUMENTS.replace("courier-", "other-").replace("NoSpaceAfter", "EndOfSentence"),
        bare_run(RIGHT).replace("\t_\n", "\n"),
        bare_run(RIGHT).replace("\t_", ""),
        bare_run(RIGHT).replace("\t_", "").replace(HEADER, "TOKEN\tNE-COARSE-LIT"),
        bare_run(RIGHT).replace("\n", "\n\n"),
        bare_run(RIGHT).replace(row("#") + "\n", ""),
        bare_run(RIGHT).replace(row("won"), "won"),
        bare_run(RIGHT).replace('"', '""""'),
    ],
    ids=range(9),
)
def test_comments_flags_and_missing_cells_change_nothing(tmp_path, run):
    assert scored(tmp_path, run)[0] == (3, 3, 3)


def test_a_respelt_token_spoils_its_span_for_the_strict_score_alone(tmp_path):
    run = bare_run(RIGHT).replace("Lyme", "lyme")
    found, notes = scored(tmp_path, run)
    assert found == (3, 3, 2)
    assert "respells a token: 1" in notes
    assert scored(tmp_path, run, "--measure=overlap")[0] == (3, 3, 3)


def test_a_mapped_label_counts(tmp_path):
    assert scored(tmp_path, bare_run(RIGHT.replace("pers", "PERSON")), "--map=PERSON=pers")[0] == (3, 3, 3)


def test_a_run_that_lacks_a_document_is_aligned_and_says_so(tmp_path):
    found, notes = scored(tmp_path, TWO_DOCUMENTS.split("\n\n")[0])
    assert found == (3, 2, 2)
    assert "so they were aligned" in notes


def test_with_no_column_chosen_all_are_layers_and_it_says_so(tmp_path):
    found = evaluate(tmp_path, TWO_DOCUMENTS)
    assert found["correct"] == 6
    assert any("choose column 1" in note for note in found["notes"])


def test_a_tsv_converted_from_hipe_is_hipe(tmp_path):
    source = write(tmp_path, {"a.tsv": TWO_DOCUMENTS}) / "a.tsv"
    call_command("convert", source, tmp_path / "b.tsv", stdout=io.StringIO())
    assert (tmp_path / "b.tsv").read_text() == TWO_DOCUMENTS


def test_links_are_scored_beside_the_strict_counts_and_do_not_change_them(tmp_path):
    links = ["Q2", "Q2", "Q2", "_", "_", "NIL", "Q90", "_", "_"]
    run = hipe(*(row(word, tag, link=link) for word, tag, link in zip(WORDS, RIGHT.split(), links, strict=True)))
    found = evaluate(tmp_path, run, "--column=1", "--pred-column=1")
    assert found["correct"] == 3
    assert "NEL-LIT" not in " ".join(found["notes"])
    scores = found["details"]["links"]
    assert (scores["spans"], scores["set_by_neither"], scores["set_by_one"]) == (3, 1, 1)
    assert scores["observed"]["value"] == pytest.approx(1 / 3)
