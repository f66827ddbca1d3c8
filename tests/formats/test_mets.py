import pytest

from formats.books.discovery import books_under
from formats.errors import FormatError
from formats.metadata import Metadata
from tests.support.files import alto, image, shade_of, write, zipped
from tests.support.library_files import MARC, mets
from tests.support.reading import numbered_texts, read_books, read_described

PAGES = [("[iv]", "alto/b.xml", "max/z.png"), (" - ", "alto/c.xml", "max/y.png"), ("43", "alto/a.xml", "max/x.png")]
TEXTS = {"alto/a.xml": alto("third"), "alto/b.xml": alto("first"), "alto/c.xml": alto("second")}
SCANS = {"max/x.png": image(3), "max/y.png": image(2), "max/z.png": image(1)}
IN_ORDER = [("iv", "first"), ("", "second"), ("43", "third")]


def inside(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def test_pages_come_in_the_order_of_the_struct_map_with_their_scans_and_record(tmp_path):
    pages, metadata, notes = read_described(tmp_path, inside("lieder", {"mets.xml": mets(PAGES)} | TEXTS | SCANS))
    assert numbered_texts(pages) == IN_ORDER
    assert [(page.leaf, shade_of(page.scan.content)) for page in pages] == [(1, 1), (2, 2), (3, 3)]
    rights = "https://creativecommons.org/publicdomain/mark/1.0/"
    assert metadata == Metadata("Das Buch der Lieder", "Heine, Heinrich", 1827, "", "de", "Stadtbibliothek", rights)
    assert notes == []


@pytest.mark.parametrize("prefix", ["file://./", "file:///data/export/", "https://library.example/ppn1/", ".\\"])
def test_files_are_found_however_they_are_addressed(tmp_path, prefix):
    listed = [(label, prefix + text, prefix + scan) for label, text, scan in PAGES]
    without_folders = {name.split("/")[1]: content for name, content in (TEXTS | SCANS).items()}
    pages, _, _ = read_described(tmp_path, {"lieder.zip": zipped({"mets.xml": mets(listed)} | without_folders)})
    assert numbered_texts(pages) == IN_ORDER
    assert [shade_of(page.scan.content) for page in pages] == [1, 2, 3]


def test_a_mets_that_is_named_alone_brings_only_its_own_files(tmp_path):
    listing = mets([*PAGES, ("44", "../outside.png")])
    write(tmp_path, inside("lieder", {"mets.xml": listing, "other.txt": "Another"} | TEXTS) | {"outside.png": image()})
    books = read_books(tmp_path / "lieder/mets.xml")
    assert {name: numbered_texts(pages) for name, pages in books.items()} == {"lieder": [*IN_ORDER, ("44", "")]}
    assert books["lieder"][-1].scan is None


def test_thumbnails_and_unlisted_files_make_no_pages(tmp_path):
    listed = [(label, text, scan.replace("max", "THUMB"), scan) for label, text, scan in PAGES]
    small = {name.replace("max", "THUMB"): image(9, size=(300, 450)) for name in SCANS}
    files = {"mets.xml": mets(listed), "alto/d.xml": alto("stray")} | TEXTS | SCANS | small
    pages, _, notes = read_described(tmp_path, inside("lieder", files))
    assert [shade_of(page.scan.content) for page in pages] == [1, 2, 3]
    assert notes == [
        "these files that its METS lists were not needed for its pages: z.png, y.png, x.png",
        "its METS does not list these files as pages, so they were left out: d.xml",
    ]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"mets.xml": mets([*PAGES, ("44", "alto/d.xml")])}, r"1 page whose files are not here \(d.xml\)"),
        ({"mets.xml": mets(PAGES)[:-40]}, "damaged or cut short"),
        ({"mets.xml": mets(PAGES).replace('FILEID="F0"', 'FILEID="G"')}, "which fileSec lacks"),
        ({"alto/a.xml": alto("third")[:-9]}, "a.xml: line 1: the XML is damaged"),
    ],
)
def test_a_book_is_refused_rather_than_read_in_part_or_out_of_order(tmp_path, changes, cause):
    write(tmp_path, inside("lieder", {"mets.xml": mets(PAGES)} | TEXTS | changes))
    with pytest.raises(FormatError, match=cause):
        read_books(tmp_path)


def test_a_mets_with_no_files_here_is_named(tmp_path):
    notes = []
    write(tmp_path, {"mets.xml": mets([("1", "https://library.example/1.xml")])})
    with books_under([tmp_path / "mets.xml"], notes.append) as (books, failures):
        assert (books, len(failures)) == ([], 1)
    assert "files on the web are not fetched" in notes[0]


def test_a_mets_takes_no_pages_from_the_folder_of_another(tmp_path):
    stray = mets([(str(number), f"https://library.example/{name}.xml") for number, name in enumerate("abc", start=7)])
    write(tmp_path, inside("lieder", {"mets.xml": mets(PAGES)} | TEXTS) | {"other.xml": stray})
    assert {name: numbered_texts(pages) for name, pages in read_books(tmp_path).items()} == {"lieder": IN_ORDER}


def test_pages_may_share_one_alto_file(tmp_path):
    first, second = (alto(text).split("<Layout>")[1].split("</Layout>")[0] for text in ("one", "two"))
    layout = first.replace("<Page", '<Page ID="A"') + second.replace("<Page", '<Page ID="B"')
    both = f"<alto><Layout>{layout}</Layout></alto>"
    listing = mets([("7", "all.xml"), ("8", "all.xml")])
    for page in "AB":  # the later division stands first
        listing = listing.replace(
            '<mets:fptr FILEID="F0"/>', f'<mets:fptr><mets:area FILEID="F0" BEGIN="{page}"/></mets:fptr>', 1
        )
    pages, _, _ = read_described(tmp_path, inside("book", {"mets.xml": listing, "all.xml": both}))
    assert numbered_texts(pages) == [("7", "two"), ("8", "one")]


def hathitrust_pages(barcode):
    texts = [f"{barcode} title", "", "word " * 4000]
    return {f"{barcode}/{number:08}.txt": text for number, text in enumerate(texts, start=1)}


def hathitrust_mets(barcode, labels=("i", "", "1"), record=MARC):
    pages = [(label, f"{number:08}.jp2", f"{number:08}.txt") for number, label in enumerate(labels, start=1)]
    return mets(pages, record, whole=f"{barcode}.zip")


def test_hathitrust_pages_alone_are_one_book_whatever_their_length(tmp_path):
    files = hathitrust_pages("39015") | {"39015/39015.txt": "word " * 5000}
    books = read_books(write(tmp_path, {"mdp.39015.zip": zipped(files)}) / "mdp.39015.zip")
    assert [(page.leaf, len(page.text.words)) for page in books.pop("39015")] == [(1, 2), (2, 0), (3, 4000)]
    assert not books


@pytest.mark.parametrize("place", ["beside", "inside", "both"])
def test_hathitrust_mets_gives_numbers_and_marc(tmp_path, place):
    inner = {"39015/UOM_39015.xml": hathitrust_mets("39015", ("i", "", "1") if place == "inside" else ("", "", ""))}
    files = {"mdp.39015.zip": zipped(hathitrust_pages("39015") | ({} if place == "beside" else inner))}
    if place != "inside":
        files["mdp.39015.mets.xml"] = hathitrust_mets("39015", record=MARC if place == "beside" else "")
    pages, metadata, notes = read_described(tmp_path, files)
    assert ([page.printed_number for page in pages], notes) == (["i", "", "1"], [])
    assert (metadata.title, metadata.creator) == ("Walden; or, Life in the woods", "Thoreau, Henry David")
    assert (metadata.year, metadata.language, metadata.subject) == (1854, "en", "Solitude")


def test_each_hathitrust_volume_keeps_to_its_own_mets(tmp_path):
    files = {f"{barcode}.zip": zipped(hathitrust_pages(barcode)) for barcode in ("39001", "39002")}
    write(tmp_path, files | {f"{barcode}.mets.xml": hathitrust_mets(barcode) for barcode in ("39001", "39003")})
    for paths in ([tmp_path], [tmp_path / name for name in files]):
        firsts = {name: numbered_texts(pages)[0] for name, pages in read_books(*paths).items()}
        assert firsts == {"39001": ("i", "39001 title"), "39002": ("", "39002 title")}
