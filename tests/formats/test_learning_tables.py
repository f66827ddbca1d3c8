import pytest

from formats.line_labels import read_line_labels
from formats.page_truth import PageTruth, read_page_truth
from formats.passages import read_passages


@pytest.mark.parametrize("separator", [",", ";", "\t", ", "])
def test_poems_keep_their_lines_however_the_table_was_saved(tmp_path, separator):
    table = f'My poems\r\n\r\nTitle{separator}Poem Text\r\nA{separator}"One line,\r\n  and another"\r\n'
    (tmp_path / "poems.csv").write_bytes(table.encode())
    assert read_passages(tmp_path / "poems.csv") == ["One line,\n  and another"]


def test_the_roles_that_a_project_exports_are_read_as_line_labels(tmp_path):
    roles = ["running-head", "title", "poem-start", "turn-over", "stanza-start", "note"]
    rows = [f"'-b,1,{line},{role}" for line, role in enumerate(roles)]
    (tmp_path / "roles.csv").write_text("\n".join(["book,leaf,line,role", *rows]))
    expected = ["other", "title", "verse-first", "verse", "verse", "other"]
    assert read_line_labels(tmp_path / "roles.csv") == {("-b", 1): dict(enumerate(expected))}


def test_line_labels_take_ranges_and_numbers_as_spreadsheets_write_them(tmp_path):
    (tmp_path / "lines.csv").write_text("Book;Leaf;Line;Role\nodes;3.0;1.0;Title\n\nodes;3;2-3;verse\n")
    assert read_line_labels(tmp_path / "lines.csv") == {("odes", 3): {1: "title", 2: "verse", 3: "verse"}}


def test_pages_go_by_their_majority_and_ties_and_skips_are_left_out(tmp_path):
    rows = ["1,POETRY", "1,LYRICS", "1,PROSE", "2,POETRY", "2,PROSE", "3,SKIP", "4,INDEX"]
    (tmp_path / "pages.csv").write_text("book,leaf,label\n" + "".join(f"odes,{row}\n" for row in rows))
    assert read_page_truth(tmp_path / "pages.csv") == {("odes", 1): PageTruth(True), ("odes", 4): PageTruth(False)}
