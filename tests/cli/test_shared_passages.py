import io
import json
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from formats.annotated.documents import Span
from formats.annotated.files import read_documents, write_documents
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from measures.shared_passages import shared_passages
from tests.support.editions import marked, novel
from tests.support.files import write

A, B, C, D = (novel(seed, 5) for seed in range(4))


def run(*arguments):
    out = io.StringIO()
    call_command("shared_passages", *map(str, arguments), "--json", stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue())


def words(document):
    return [document.text[span.start : span.end] for span in document.spans]


def texts(first, second):
    return [(one.text, other.text) for one, other in shared_passages(first, second)]


def test_passages_end_at_gaps_moves_and_the_ends_of_documents():
    assert texts([marked(f"{A} {B} {C}")], [marked(f"{D} {A} {C}")]) == [(A, A), (C, C)]
    assert texts([marked(f"{A} {B}")], [marked(f"{B} {A}")]) == [(A, A), (B, B)]
    assert texts([marked(f"{A} {B} {C}")], [marked(C), marked(D), marked(f"{A} {B}")]) == [(f"{A} {B}",) * 2, (C, C)]


def test_a_region_is_shortened_and_a_name_that_is_cut_is_dropped():
    first = marked(f"{A} [Lady\nCatherine] met [Ann]. {B}")
    first.spans.append(Span(0, len(first.text), "POETRY", region=True))
    [(passage, _)] = shared_passages([first], [marked(f"Catherine met Ann. {B}")])
    assert words(passage) == ["Ann", passage.text] == ["Ann", f"Catherine met Ann. {B}"]


@pytest.fixture
def editions(tmp_path):
    first = marked(f"[Tom] left. {A}\n{B} [Mr. Darcy]'s honour was [hers]. {C}")
    second = marked(f"{B} Mr . [Darcy] 's honor was hers . {C}\n{D} [Ann] came", own_tokens=True)
    write_documents([replace(first, meta={"made_by": "machine"})], tmp_path / "a.jsonl", "jsonl", Writing())
    write_documents([second], tmp_path / "b.conll", "conll", Writing())
    return tmp_path / "a.jsonl", tmp_path / "b.conll"


def test_each_edition_keeps_its_wording_and_its_spans(editions, tmp_path):
    counts = run(*editions, "--out", tmp_path / "out")
    assert (counts["passages"], counts["first"]["spans"], counts["first"]["shared_spans"]) == (1, 3, 2)
    [first], [second] = (read_documents(tmp_path / f"out/{side}.jsonl", Reading()) for side in ("first", "second"))
    assert (first.text, words(first)) == (f"{B} Mr. Darcy's honour was hers. {C}", ["Mr. Darcy", "hers"])
    assert (second.text, words(second)) == (f"{B} Mr . Darcy 's honor was hers . {C}", ["Darcy"])
    assert (first.name, second.name, first.meta, second.meta) == ("a 1", "a 1", {"made_by": "machine"}, {})


def test_on_one_text_the_two_have_the_same_rows(editions, tmp_path):
    run(*editions, "--out", tmp_path, "--one-text", "--to", "conll")
    [first], [second] = (read_documents(tmp_path / f"{side}.conll", Reading()) for side in ("first", "second"))
    assert (first.text, words(second)) == (second.text, ["Darcy"])
    assert "honour" in second.text


def test_plain_texts_and_mistakes(tmp_path):
    write(tmp_path, {"a.txt": f"{A} {B}", "b.txt": B, "c.txt": C})
    assert run(tmp_path / "a.txt", tmp_path / "b.txt", "--out", tmp_path)["passages"] == 1
    with pytest.raises(CommandError, match="share no passage"):
        run(tmp_path / "a.txt", tmp_path / "c.txt", "--out", tmp_path / "none")
    with pytest.raises(CommandError, match="overwrite the input"):
        run(tmp_path / "first.jsonl", tmp_path / "b.txt", "--out", tmp_path)
    assert not (tmp_path / "none").exists()


def test_ivanovas_editions_share_the_tokens_of_her_table_3_4(shared_data, tmp_path):
    editions = shared_data / "novels/editions"
    run(editions / "litbank", editions / "dekker_et_al", "--out", tmp_path)
    for side in ("first", "second"):
        sizes = [len(each.tokens) for each in read_documents(tmp_path / f"{side}.jsonl", Reading())]
        # A row of asterisks in one edition cuts Alice in two.
        assert [sum(sizes[:2]), *sizes[2:]] == [2069, 2033, 2030, 2364, 2204, 1958, 2005, 2017]
