import pytest
from PIL import Image

from formats import zips
from formats.books import files as finding
from formats.errors import FormatError
from tests.support import files
from tests.support.files import alto, djvu, hocr, image, write, zipped
from tests.support.reading import read_books, read_pages


def summary(pages):
    return [(page.leaf, page.text.text, page.scan and files.shade_of(page.scan.content)) for page in pages]


TWO_PAGES = {"p2.hocr": hocr("two"), "p2.png": image(2), "p10.hocr": hocr("ten"), "p10.png": image(10)}
SCANS = {"walden_0002.png": image(2), "walden_0010.png": image(10)}
WHOLE = djvu("two", "ten", leaves=[2, 10], prefix="walden")


def inside(folder, contents):
    return {f"{folder}/{name}": content for name, content in contents.items()}


LAYOUTS = {
    "one folder": inside("walden", TWO_PAGES),
    "with clutter": inside("walden", TWO_PAGES | {"._p2.png": "x", "README.txt": "x", "mets.xml": "<mets></mets>"}),
    "mixed case": inside(
        "walden", {"P2.HOCR": hocr("two"), "p2.PNG": image(2), "p10.xml": alto("ten"), "P10.png": image(10)}
    ),
    "folders by kind": inside("walden", {"alto/2.xml": alto("two"), "alto/10.xml": alto("ten")})
    | inside("walden/images", {"2.png": image(2), "10.png": image(10)}),
    "named in the OCR": inside("walden", {"page/a2.xml": files.pagexml("two", "x/b7.tif"), "b7.png": image(2)})
    | inside("walden", {"page/a10.xml": files.pagexml("ten", "b8.tif"), "b8.png": image(10)}),
    "text beside scans": inside("walden", {"2.txt": "two", "2.png": image(2), "10.txt": "ten", "10.png": image(10)}),
    **{
        f"{scans} and {text}": inside(scans, {"2.png": image(2), "10.png": image(10)})
        | inside(text, {"2.xml": alto("two"), "10.xml": alto("ten")})
        for scans, text in [
            ("images/walden", "ocr/walden"),
            ("walden_media", "walden_alto"),
            ("walden/DEFAULT", "walden/FULLTEXT"),
            ("walden/Page images", "walden/OCR files"),
        ]
    },
    "a bag with thumbnails": inside("walden", {"bagit.txt": "x", "manifest-md5.txt": "x", "thumbs/p2.jpg": image()})
    | inside("walden/data", TWO_PAGES),
    "zip of pages": {"walden.zip": zipped(TWO_PAGES)},
    "zip of a folder": {"download.zip": zipped(inside("walden", TWO_PAGES) | {"__MACOSX/walden/._p2.png": "x"})},
    "zip from Windows": {"download.zip": zipped({f"walden\\{name}": data for name, data in TWO_PAGES.items()})},
    "whole with scans beside": {"walden_djvu.xml": WHOLE, **SCANS},
    "archive item": {
        "walden_djvu.xml": WHOLE,
        "walden_djvu.txt": "other",
        "walden_abbyy.gz": "unread",
        "walden.pdf": files.pdf("other"),
        "walden_bw.pdf": files.pdf("other"),
        "walden_jp2.zip": zipped(inside("walden_jp2", SCANS | {"walden_0000.png": image(0)})),
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_book(tmp_path, layout):
    books = read_books(write(tmp_path, LAYOUTS[layout]))
    assert {name: summary(pages) for name, pages in books.items()} == {"walden": [(2, "two", 2), (10, "ten", 10)]}


@pytest.mark.parametrize(
    "ocr",
    [
        {"b_djvu.xml": djvu("one", "two", "four", leaves=[1, 2, 4], prefix="other")},
        {"b_djvu.xml": djvu("card", "one", "two", "card", "four", leaves=range(5))},
        {"b_abbyy.xml": files.abbyy("one", "two", "four")},
        {"b_abbyy.xml": files.abbyy("card", "one", "two", "card", "four")},
    ],
)
def test_scans_join_text_by_leaf_and_hidden_leaves_are_dropped(tmp_path, ocr):
    scans = {f"b_{leaf:04}.png": image(leaf) for leaf in range(5)}
    pages = read_pages(tmp_path, ocr | scans | {"b_scandata.xml": files.scandata([False, True, True, False, True])})
    assert summary(pages) == [(1, "one", 1), (2, "two", 2), (4, "four", 4)]


def test_two_runs_of_numbers_are_counted_from_one(tmp_path):
    pages = read_pages(tmp_path, {f"{name}.hocr": hocr(name) for name in ("p0001", "f0002", "f0001", "p0002-blank")})
    assert [(page.leaf, page.name) for page in pages] == [(1, "f0001"), (2, "f0002"), (3, "p0001"), (4, "p0002-blank")]


def test_a_page_may_lack_its_image_or_its_text(tmp_path):
    pages = read_pages(tmp_path, {"1.hocr": hocr("one"), "2.png": image(2), "3.hocr": hocr("three"), "3.png": image(3)})
    assert summary(pages) == [(1, "one", None), (2, "", 2), (3, "three", 3)]


LONG_TEXT = "\n\n".join(map(files.prose, range(14)))


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        ({"a_djvu.xml": djvu("x"), "b.txt": "y", "c.hocr": hocr("1", "2"), "d.pdf": files.pdf("z")}, "a:1 b:1 c:2 d:1"),
        ({"tale1.txt": "x", "tale2.txt": "y"}, "tale1:1 tale2:1"),
        ({"001.txt": LONG_TEXT, "002.txt": "y"}, "001:14 002:1"),
        ({"a.txt": LONG_TEXT, "a.jpg": image(), "b_djvu.xml": djvu("1", "2", "3"), "b.jpg": image()}, "a:14 b:3"),
        (
            {"w/00000001.txt": "x", "w/00000002.txt": "", "e/p1.pdf": files.pdf("x"), "e/p2.pdf": files.pdf("y")},
            "e:2 w:2",
        ),
        ({"w/1.txt": "x", "w/1.png": image(), "w/2.txt": "its scan is missing"}, "w:2"),
        ({"keats/vol1/1.png": image(1), "byron/vol1/1.png": image(2)}, "byron-vol1:1 keats-vol1:1"),
        ({"keats/poems.txt": "Lamia", "byron/poems.txt": "Don Juan"}, "byron-poems:1 keats-poems:1"),
        ({"a/1.png": image(), "b/1.hocr": hocr("x")}, "a:1 b:1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_books_are_neither_merged_nor_split(tmp_path, contents, expected):
    books = read_books(write(tmp_path, contents))
    assert " ".join(f"{name}:{len(pages)}" for name, pages in sorted(books.items())) == expected


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        (
            {"ocr-1.hocr": hocr("a"), "ocr-2.hocr": hocr("b"), "scan-0.png": image(7), "scan-1.png": image(8)},
            [(1, "a", 7), (2, "b", 8)],
        ),
        (
            {"f1.png": image(7), "p1.hocr": hocr("a"), "p2.hocr": hocr("b"), "p2.png": image(8)},
            [(1, "", 7), (2, "a", None), (3, "b", 8)],
        ),
        (
            {"a_djvu.xml": djvu("a", "b", "c"), "IMG_0002.png": image()},
            [(1, "a", None), (2, "b", None), (3, "c", None)],
        ),
        (
            {"b.hocr": hocr("a", "b", "c"), "b_scandata.xml": files.scandata([False, True, True, False, True, True])},
            [(1, "a", None), (2, "b", None), (3, "c", None)],
        ),
    ],
)
def test_numbers_that_only_look_alike_move_or_drop_nothing(tmp_path, contents, expected):
    assert summary(read_pages(tmp_path, contents)) == expected


def test_a_tiff_of_many_pages_is_a_book(tmp_path):
    first, second = (Image.new("L", (20, 30), shade) for shade in (1, 2))
    tiff = files.saved(first, "TIFF", save_all=True, append_images=[second])
    assert summary(read_pages(tmp_path, {"a.tif": tiff, "a.hocr": hocr("x", "y")})) == [(1, "x", 1), (2, "y", 2)]


def test_scans_that_cannot_be_paired_are_not_guessed(tmp_path):
    with pytest.raises(FormatError, match="3 pages for 2 images"):
        read_pages(tmp_path, {"a.hocr": hocr("x", "y", "z"), "s1.png": image(), "s2.png": image()})


@pytest.mark.parametrize("broken", ["", "<alto><Layout><Page>"])
def test_a_broken_page_fails_its_book(tmp_path, broken):
    with pytest.raises(FormatError, match=r"p2\.xml"):
        read_books(write(tmp_path, {"p1.xml": alto("x"), "p2.xml": broken}))


def test_a_zip_stays_in_its_folder(tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    write(tmp_path, {"a.zip": zipped({"../../escaped.txt": "x"})})
    (failure,) = finding.take_inventory([tmp_path / "a.zip"], scratch).failures
    assert ("leads out" in failure.cause, list(tmp_path.rglob("escaped.txt"))) == (True, [])


def test_zips_past_the_limits_are_refused_unopened(tmp_path, monkeypatch):
    with pytest.raises(FormatError, match="nested only 2 deep"):
        read_pages(tmp_path / "deep", {"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.txt": "x"})})})})
    monkeypatch.setattr(zips, "MAX_ZIP_FILES", 1)
    with pytest.raises(FormatError, match="more than the limit"):
        read_pages(tmp_path / "many", {"a.zip": zipped({"a.txt": "x", "b.txt": "y"})})


def test_a_link_that_loops_is_walked_once(tmp_path):
    write(tmp_path, {"a.txt": "x"})
    (tmp_path / "again").symlink_to(tmp_path)
    assert list(read_books(tmp_path)) == ["a"]
