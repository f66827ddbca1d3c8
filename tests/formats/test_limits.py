import gzip
import io
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from formats.annotated import files
from formats.annotated.evaluation_sets import read_set
from formats.annotated.reading import Reading
from formats.books.files import take_inventory
from formats.errors import FormatError
from formats.text import read_text
from formats.xml import stream_elements
from formats.zips import unpack_zip

MB = 2**20


def packed(members, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_whose_growth_cannot_be_bounded_is_refused(tmp_path, method):
    (tmp_path / "a.zip").write_bytes(packed({"a.txt": "words"}, method))
    with pytest.raises(FormatError, match="pack it again with Deflate"):
        unpack_zip(tmp_path / "a.zip", tmp_path / "out")


def test_a_gzip_file_may_not_grow_without_end(tmp_path):
    path = tmp_path / "a.xml.gz"
    path.write_bytes(gzip.compress(b"<r>" + b"<a/>" * 2 * MB + b"</r>"))
    for read in (read_text, lambda path: list(stream_elements(path, "page"))):
        with pytest.raises(FormatError, match="gzip file unpacks to over 500 times"):
            read(path)


def test_gzip_files_count_against_their_zip(tmp_path):
    inner = gzip.compress(bytes(3 * MB))
    (tmp_path / "a.zip").write_bytes(packed({f"{number}.gz": inner for number in range(50)}))
    with pytest.raises(FormatError, match="ZIP unpacks to over 500 times"):
        unpack_zip(tmp_path / "a.zip", tmp_path / "out")


def test_inner_zips_share_the_outer_ones_quota_and_the_next_zip_has_its_own(tmp_path):
    inner = packed({"blank": bytes(50 * MB)})
    (tmp_path / "a.zip").write_bytes(packed({f"{number}.zip": inner for number in range(3)}))
    (tmp_path / "b.zip").write_bytes(packed({"book.txt": "words"}))
    found = take_inventory([tmp_path / "a.zip", tmp_path / "b.zip"], tmp_path, tmp_path)
    assert [(each.file, each.cause) for each in found.failures] == [
        ("a.zip/2.zip", "the ZIP unpacks to over 500 times its size")
    ]
    assert [each.shown for each in found.files] == ["b.zip/book.txt"]


@pytest.mark.parametrize(
    "columns",
    [
        {"text": pa.repeat("a", 2_000_000)},
        {"text": ["a" * 50_000] * 400},
        {"text": ["a"], "spans": [[{"start": 0, "end": 1, "label": "a" * 50_000}] * 400]},
    ],
)
def test_a_parquet_file_may_not_grow_without_end(tmp_path, columns):
    pq.write_table(pa.table(columns), tmp_path / "a.parquet", compression="zstd")
    with pytest.raises(FormatError, match="Parquet file unpacks to over 500 times"):
        files.read_documents(tmp_path / "a.parquet", Reading())


def test_a_sets_files_share_one_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_TEXT_BYTES", MB)
    (tmp_path / "a.txt").write_text("word " * 150_000)
    assert len(read_set(tmp_path, Reading(), "text")) == 1
    (tmp_path / "b.txt").write_text("word " * 150_000)
    with pytest.raises(FormatError, match="the texts come to more than the limit of 1 MB"):
        read_set(tmp_path, Reading(), "text")
