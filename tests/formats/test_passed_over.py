"""Files, ids and columns that are not used are named."""

from formats.annotated.documents import Document
from formats.annotated.files import annotation_files, unpacked, write_documents
from formats.annotated.writing import Writing
from formats.notes import Notes
from tests.support.files import write, zipped

TAGGED = "John\tB-PER\nKeats\tI-PER\nwrote\tO\n"


def test_a_title_may_begin_with_dots_and_files_that_are_not_read_are_named(tmp_path):
    others = [".old.conll", ".git/a", ".git/b", "README.md", ".DS_Store", "__MACOSX/._a", "Thumbs.db", "tools.conf"]
    write(tmp_path, dict.fromkeys(["...And Other Poems.conll", *others], TAGGED))
    notes = Notes()
    assert annotation_files(tmp_path, notes) == [tmp_path / "...And Other Poems.conll"]
    assert notes.notes == [
        "Hidden files and folders left out: 2 (.git, .old.conll)",
        "Read-me files and licences, which were not read: 1 (README.md)",
    ]


def test_a_zip_named_only_with_dots_is_unpacked_in_a_folder_of_its_own(tmp_path):
    write(tmp_path, {"...zip": zipped({"odes.conll": TAGGED})})
    with unpacked(tmp_path / "...zip") as folder:
        assert folder.name != ".."
        assert annotation_files(folder) == [folder / "odes.conll"]


def test_a_lost_id_is_counted_unless_it_only_numbers_a_row(tmp_path):
    documents = [Document("An ode", name=str(given), meta={"id": given}) for given in (7, "keats-1819")]
    writing = Writing()
    write_documents(documents, tmp_path / "odes.conll", "conll", writing)
    assert writing.notes == ["Metadata left out: 1 (id)"]
