from benchmarks.poems import against_bounds, against_line_labels, exported_poem, read_bounds
from formats.line_labels import read_line_labels
from measures.matches import Matches

ROLES = {
    1: ["verse", "verse-last", "title", "verse-first", "verse"],  # the first poem began on a page with no labels
    2: ["verse-last", "verse-first", "verse", "verse", "verse-last"],
}


def exported(poems):
    pages = [[{"leaf": leaf, "lines": lines} for leaf, lines in poem.items()] for poem in poems]
    return [exported_poem({"book": "b", "pages": its_pages}) for its_pages in pages]


def test_only_a_poem_that_is_exported_whole_is_right(tmp_path):
    rows = [f"b\t{leaf}\t{line}\t{role}" for leaf, roles in ROLES.items() for line, role in enumerate(roles)]
    (tmp_path / "labels.tsv").write_text("\n".join(["book\tleaf\tline\trole", *rows]))
    poems = [{1: [0, 1]}, {1: [3, 4], 2: [0]}, {2: [1, 2]}, {2: [3, 4]}, {7: [0, 1]}]
    figures = against_line_labels(exported(poems), read_line_labels(tmp_path / "labels.tsv"))
    assert {figures[name] for name in figures if name.startswith("poems, by") and "line" in name} == {Matches(2, 3, 1)}
    assert figures["first lines"] == Matches(2, 4, 2)
    assert figures["last lines"] == Matches(3, 4, 3)
    assert figures["title lines"] == Matches(1, 0, 0)


def test_whole_books_are_scored_with_and_without_their_quotations(tmp_path):
    header = "book first_leaf first_line last_leaf last_line title_lines author_lines kind"
    rows = [header, "b 1 3 2 0 2  poem", "b 2 1 2 4   quotation"]
    (tmp_path / "bounds.tsv").write_text("\n".join(rows).replace(" ", "\t"))
    poems = exported([{1: [3, 4], 2: [0]}, {2: [1, 2]}, {2: [3, 4]}])
    figures = against_bounds(poems, read_bounds(tmp_path / "bounds.tsv"))
    assert figures["poems, by first and last line"] == Matches(2, 3, 1)
    assert figures["the same, without quotations"] == Matches(1, 1, 1)
