"""Files, ids and columns that are not used are named."""

from formats.annotated.documents import Document, Writing
from formats.annotated.files import annotation_files, unpacked, write_documents
from tests.support.files import write, zipped

TAGGED = "John\tB-PER\nKeats\tI-PER\nwrote\tO\n"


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
