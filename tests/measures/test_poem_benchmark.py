import json

from benchmarks.poems import matches
from measures.matches import Matches

ROLES = {
    1: ["verse", "verse-last", "title", "verse-first", "verse"],  # the first poem began on a page with no labels
    2: ["verse-last", "verse-first", "verse", "verse", "verse-last"],
}


def test_only_a_poem_that_is_exported_whole_is_right(tmp_path):
    rows = [f"b\t{leaf}\t{line}\t{role}" for leaf, roles in ROLES.items() for line, role in enumerate(roles)]
    (tmp_path / "labels.tsv").write_text("\n".join(["book\tleaf\tline\trole", *rows]))
    poems = [{1: [0, 1]}, {1: [3, 4], 2: [0]}, {2: [1, 2]}, {2: [3, 4]}, {7: [0, 1]}]
    exported = [{"book": "b", "pages": [{"leaf": leaf, "lines": own} for leaf, own in each.items()]} for each in poems]
    (tmp_path / "poems.jsonl").write_text("\n".join(map(json.dumps, exported)))
    assert set(matches(tmp_path / "poems.jsonl", tmp_path / "labels.tsv").values()) == {Matches(2, 3, 1)}
