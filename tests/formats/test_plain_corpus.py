import shutil
from pathlib import Path

import pytest

from formats.annotated.reading import Reading
from formats.errors import FormatError
from formats.plain_corpus import read_passages
from tests.support.files import write


def test_a_folder_or_its_zip_is_cut_into_passages(tmp_path):
    files = {"a.txt": "\ufeffAn ele-\r\ngy " + "word " * 300, "b/wiki_00": '{"id": "1", "text": "Odes"}', "c.txt": ""}
    folder = write(tmp_path / "corpus", files)
    for source in (folder, Path(shutil.make_archive(str(folder), "zip", folder))):
        reading = Reading()
        assert read_passages(source, reading) == ["An elegy" + " word" * 298, "word word", "Odes"]
        assert reading.notes == ["Empty files left out: 1 (c.txt)"]


@pytest.mark.parametrize(("files", "cause"), [({"a.txt": ""}, "no text"), ({"a.csv": "x,y\n1,2"}, "a.csv: it is in")])
def test_what_is_no_corpus_is_refused(tmp_path, files, cause):
    with pytest.raises(FormatError, match=cause):
        read_passages(write(tmp_path, files), Reading())
