"""Several books at once, and extra files among them."""

import zipfile

import pytest

from formats.books.files import Reason, take_inventory
from formats.books.grouping import books_of
from formats.books.pairing import arrange_leaves
from formats.errors import FormatError
from formats.zips import unpack_zip
from tests.support.files import djvu, hocr, image, prose, write, zipped
from tests.support.reading import read_books


@pytest.fixture
def uploaded(tmp_path):
    """The books that an upload of these files makes, and the files passed over."""

    def group(contents):
        folder = write(tmp_path / "upload", contents)
        inventory = take_inventory([folder], tmp_path, folder)
        assert not inventory.failures
        return {book.identifier: book for book in books_of(inventory, folder)}, inventory.passed_over

    return group


def pages(*names):
    return {name: image() if name.endswith("png") else hocr(name) for name in names}


def sizes(books):
    return {name: len(arrange_leaves(book)) for name, book in books.items()}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("emma_1.hocr emma_2.hocr emma_1.png walden_1.hocr walden_1.png", {"emma": 2, "walden": 1}),
        ("moby-dick_01r.png moby-dick_02r.png jane-eyre_7.png jane-eyre_8.png", {"moby-dick": 2, "jane-eyre": 2}),
        ("emma-p1.hocr emma-p2.hocr walden-p1.png walden-p2.png", {"emma-p": 2, "walden-p": 2}),
        ("vol1_001.hocr vol1_002.hocr vol2_001.hocr vol2_002.hocr", {"vol1": 2, "vol2": 2}),
    ],
)
def test_loose_pages_of_two_books_are_two_books(uploaded, names, expected):
    assert sizes(uploaded(pages(*names.split()))[0]) == expected


@pytest.mark.parametrize(
    "names",
    [
        "f1.hocr f2.hocr p1.hocr p2.hocr",
        "front_1.hocr front_2.hocr body_1.hocr body_2.hocr",
        "emma_1.hocr emma_2.hocr emma_plate_1.png cover.png",
        "emma_1.hocr emma_2.hocr DSC_1.png DSC_2.png",
        "0001_emma_1.hocr 0002_emma_2.hocr",
        "IMG_20200101_101.png IMG_20200101_102.png IMG_20200102_103.png IMG_20200102_104.png",
    ],
)
def test_loose_pages_of_one_book_stay_together(uploaded, names):
    assert len(uploaded(pages(*names.split()))[0]) == 1


def test_pages_named_one_by_one_are_told_apart_too(tmp_path):
    write(tmp_path, pages("emma_1.hocr", "emma_2.hocr", "walden_1.hocr", "walden_2.hocr"))
    assert list(read_books(*sorted(tmp_path.iterdir()))) == ["emma", "walden"]


def test_a_folder_is_one_book_and_its_note_says_so(uploaded):
    books, _ = uploaded(pages("b/jane-eyre_1.hocr", "b/moby-dick_1.hocr"))
    assert books["b"].notes[0].startswith("files named jane-eyre, moby-dick share its folder")


def test_files_with_one_name_and_size_but_different_text_are_two_books(uploaded):
    assert set(uploaded({"a/poems.txt": "one", "b/poems.txt": "two"})[0]) == {"a-poems", "b-poems"}


@pytest.mark.parametrize(
    ("book", "extra"),
    [
        (pages("w/1.hocr", "w/2.hocr"), "w/notes.txt"),
        (pages("w/1.hocr", "w/2.hocr"), "w/rescan these.txt"),
        (pages("w/1.png", "w/2.png"), "w/Scan notes.txt"),
        (pages("w/hocr/1.hocr", "w/hocr/2.hocr"), "w/notes.txt"),
        ({"w/001.txt": "x", "w/002.txt": "y"}, "w/notes.txt"),
        ({"w/w_djvu.xml": djvu("x", "y"), **pages("w/IMG_1.png", "w/IMG_2.png")}, "w/rescan these.txt"),
    ],
)
def test_notes_in_a_books_folder_are_named_and_are_no_book(uploaded, book, extra):
    books, passed_over = uploaded(book | {extra: "Page 2 is torn."})
    assert (sizes(books), passed_over) == ({"w": 2}, {extra: Reason.BESIDE_A_BOOK})


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        ({"notes.txt": "x"}, {"notes"}),
        ({"s/American Notes.txt": "x", "s/emma.txt": "y"}, {"American Notes", "emma"}),
        ({"s/ode.txt": "x", "s/cover.png": image()}, {"ode", "s"}),
        ({"s/emma.txt": "\n\n".join(map(prose, range(14))), **pages("s/1.hocr", "s/2.hocr")}, {"emma", "s"}),
        ({"w/notes.txt": "x", **pages("w/notes.png", "w/1.png")}, {"w"}),
        ({"...And Other Poems.txt": "x", "s/.007.txt": "y"}, {"...And Other Poems", ".007"}),
    ],
)
def test_books_are_not_taken_for_extra_files(uploaded, contents, expected):
    books, passed_over = uploaded(contents)
    assert (set(books), passed_over) == (expected, {})


def test_every_file_passed_over_is_named(uploaded):
    extras = {
        ".draft.txt": Reason.HIDDEN,
        ".DS_Store": Reason.SYSTEM,
        "a.docx": Reason.UNKNOWN,
        "x/other_scandata.xml": Reason.NO_BOOK,
    }
    contents = pages("w/1.png", "w/2.png") | {"w/1.jpg": "x", "e.zip": zipped({})}
    books, passed_over = uploaded(contents | dict.fromkeys(extras, "x"))
    assert passed_over == extras | {"e.zip": Reason.EMPTY}
    assert books["w"].notes == ["its scans were read from another format, not from 1.jpg"]


def test_a_file_in_a_zip_may_have_the_name_of_a_folder(uploaded):
    books, passed_over = uploaded({"z.zip": zipped({"w": "x", "w/p.txt": "y"})})
    assert (list(books), list(passed_over)) == (["p"], ["z.zip/w (file)"])


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_zip_with_two_files_of_one_name_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("1.txt", "one book")
        archive.writestr("1.txt", "another")
    with pytest.raises(FormatError, match=r"different files named '1\.txt'"):
        unpack_zip(tmp_path / "a.zip", tmp_path / "out")


def test_folders_too_deep_are_refused_and_the_rest_is_read(tmp_path):
    folder = write(tmp_path / "in", {"d/" * 70 + "a.txt": "x", "b.txt": "y"})
    inventory = take_inventory([folder], tmp_path, folder)
    assert [failure.cause for failure in inventory.failures] == ["folders may be nested only 64 deep"]
    assert [file.shown for file in inventory.files] == ["b.txt"]


@pytest.mark.parametrize(
    ("placeholders", "last_leaf"),
    [
        ("[OCR skipped on page(s) 2-4]", 5),
        ("[OCR skipped on page(s) 2]", 3),
        ("[OCR skipped on page 2]\f[skipped page]", 4),
    ],
)
def test_pages_that_ocrmypdf_skipped_are_empty_and_keep_their_numbers(uploaded, placeholders, last_leaf):
    long_page = "\n\n".join(map(prose, range(3)))
    books, _ = uploaded({"a.txt": f"{long_page}\n\f{placeholders}\fThe end.\n"})
    _, *skipped, last = arrange_leaves(books["a"])
    assert ({leaf.text.text for leaf in skipped}, last.number, last.text.text) == ({""}, last_leaf, "The end.")
    assert f"OCRmyPDF wrote no text for {last_leaf - 2} page" in books["a"].notes[0]
