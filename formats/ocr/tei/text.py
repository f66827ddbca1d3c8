"""The text of a TEI document as its source printed it, with its pages and the place of each element in it."""

from collections import Counter
from dataclasses import dataclass

from formats.errors import FormatError
from formats.notes import ALTERNATIVES, PageNote
from formats.ocr import gutenberg
from formats.ocr.running_text import Gap, Page, RunningText
from formats.ocr.tei.exports import ExportedText, exported_texts, is_poem_record, leaf_of
from formats.printed_numbers import number_in_label
from formats.xml import XML_ID, Element, all_text, local_name, tidy_text

Extents = dict[Element, tuple[int, int]]

PARAGRAPHS = frozenset(
    {"text", "front", "body", "back", "group", "floatingText", "div", "p", "ab", "head", "lg", "sp", "list", "table"}
    | {"titlePage", "docTitle", "titlePart", "docImprint", "epigraph", "argument", "opener", "closer", "trailer"}
    | {"postscript", "castList", "figure", "listBibl", "entry", "u"}
    | {f"div{level}" for level in range(8)}
)
LINES = frozenset({"l", "item", "row", "speaker", "byline", "dateline", "salute", "signed", "castItem", "addrLine"})
_IMPRINT_PARTS = frozenset({"pubPlace", "publisher", "docDate"})
_DESCRIPTIONS = PageNote("left out {} with which the encoder describes pictures, gaps and the like", "word")
_NOTES = PageNote("left out {} in notes", "word")
_FORME_WORK = PageNote("left out {} in running heads, page numbers and catchwords", "word")
_DELETIONS = PageNote("left out {} that the source deletes", "word")
_LEFT_OUT = {
    "note": _NOTES,
    "fw": _FORME_WORK,
    "del": _DELETIONS,
    **dict.fromkeys(("figDesc", "desc", "index", "interp", "interpGrp", "spanGrp", "teiHeader"), _DESCRIPTIONS),
    **dict.fromkeys(("binaryObject", "metamark", "listPerson", "listPlace", "listOrg", "fs"), _DESCRIPTIONS),
}
_GAPS = PageNote("the TEI marks {} where its source was not transcribed (<gap>)", "place")
_RECORDS = PageNote("left out the record of author, work and correctors that closes {}", "poem")
_OTHER_EDITIONS = PageNote("did not follow {} of other editions", "page beginning")
# How a reader of annotations names the same things.
KINDS_LEFT_OUT = {
    _NOTES: "Words in notes",
    _FORME_WORK: "Words in running heads, page numbers and catchwords",
    _DELETIONS: "Deleted words",
    _DESCRIPTIONS: "Words of the encoder's descriptions",
    _GAPS: "Marks of gaps in the transcription",
    _RECORDS: "Records of poems",
    _OTHER_EDITIONS: "Page beginnings of other editions",
    ALTERNATIVES: "Other readings",
    gutenberg.BOILERPLATE: "Words of Project Gutenberg's header and licence",
}
# Of the readings in a choice or an app, the first of these is kept, or else the first of all.
_PREFERRED = ("sic", "orig", "abbr", "am", "lem")
_READINGS = ("lem", "rdg", "rdgGrp")


@dataclass(frozen=True)
class Transcript:
    text: str
    pages: list[Page]
    extents: Extents  # of the elements whose text is kept; they may have white space at their ends


def transcribe(tei: Element) -> Transcript:
    if texts := exported_texts(tei):
        return _exported_pages(texts)
    reader = _TextReader(tei)
    for text in tei.iterfind("{*}text"):
        reader.read(text)
    return Transcript(*reader.text.finish(), reader.extents)


def _exported_pages(texts: list[ExportedText]) -> Transcript:
    """Each text is a page, once however many people annotated it."""
    running = RunningText()
    contents = dict.fromkeys((text.division.get("n"), all_text(text.content)) for text in texts)
    for _, content in contents:
        running.begin_page(Page(is_marked=True))
        running.write_exactly(content)
        running.leave_gap(Gap.PARAGRAPH)
    return Transcript(*running.finish(), {})


class _TextReader:
    def __init__(self, tei: Element) -> None:
        self.text = RunningText()
        self.extents: Extents = {}
        editions = Counter(map(_edition, tei.iterfind("{*}text//{*}pb")))
        self._edition = max(editions, key=editions.__getitem__, default="")
        self._images = {
            f"#{each.get(XML_ID)}": graphic.get("url", "")
            for each in tei.iterfind("{*}facsimile//*")
            for graphic in list(each.iter("{*}graphic"))[:1]
        }
        self._is_in_verse = False

    def read(self, element: Element) -> None:
        name = local_name(element)
        start = self.text.length
        if name in _LEFT_OUT:
            self._leave_out(element)
            return
        if name == "include":
            raise FormatError(
                "it takes part of its text from another file (XInclude); save it as one file", line=element.sourceline
            )
        if name == "pb":
            self._begin_page(element)
        elif name in ("lb", "cb"):
            self._begin_line(element)
        elif name == "gap":
            self.text.note(_GAPS)
        elif name in ("choice", "app", "rdgGrp"):
            self._read_preferred(element)
        else:
            self._read_contents(element)
        self.extents[element] = (start, self.text.length)

    def _read_contents(self, element: Element) -> None:
        name = local_name(element)
        gap = _gap_round(element)
        was_in_verse = self._is_in_verse
        self._is_in_verse = was_in_verse or name == "l"
        self.text.leave_gap(gap)
        has_only_elements = name == "subst"  # so white space in it is only the file's layout
        self.text.write("" if has_only_elements else element.text)
        for child in element:
            if _touches_other_part_of_imprint(child):
                self.text.leave_gap(Gap.SPACE)
            self.read(child)
            self.text.write("" if has_only_elements else child.tail)
        self.text.leave_gap(gap)
        self._is_in_verse = was_in_verse

    def _read_preferred(self, alternatives: Element) -> None:
        is_choice = local_name(alternatives) == "choice"
        readings = [child for child in alternatives if is_choice or local_name(child) in _READINGS]
        readings.sort(key=lambda reading: local_name(reading) not in _PREFERRED)
        if readings:
            self.read(readings[0])
            self.text.note(ALTERNATIVES, len(readings) - 1)

    def _leave_out(self, element: Element) -> None:
        if is_poem_record(element):
            self.text.note(_RECORDS)
            return
        self.text.note(_LEFT_OUT[local_name(element)], len(all_text(element).split()))
        page = self.text.page
        if element.get("type", "").lower() in ("pagenum", "pageno") and page.is_marked and not page.printed_number:
            page.printed_number = number_in_label(tidy_text(element))

    def _begin_line(self, mark: Element) -> None:
        """A line of verse that the printer turned over stays one line."""
        if mark.get("break") == "no":
            self.text.continue_word()
        else:
            self.text.leave_gap(Gap.SPACE if self._is_in_verse else Gap.LINE)

    def _begin_page(self, mark: Element) -> None:
        if _edition(mark) != self._edition:
            self.text.note(_OTHER_EDITIONS)
            return
        is_within_word = mark.get("break") == "no"
        if is_within_word:
            self.text.continue_word()
        else:
            self.text.leave_gap(Gap.SPACE)
        leaf = leaf_of(mark)
        if leaf is not None and leaf == self.text.page.leaf:  # each of our poems names its page again
            return
        image = mark.get("facs", "")
        page = Page(leaf=leaf, image_name=self._images.get(image, image), is_marked=True, may_split_word=True)
        if leaf is None or mark.get("type") == "printed":
            page.printed_number = number_in_label(mark.get("n", ""))
        self.text.begin_page(page)


def _edition(mark: Element) -> str:
    return mark.get("ed") or mark.get("edRef", "")


def _touches_other_part_of_imprint(element: Element) -> bool:
    previous = element.getprevious()
    return previous is not None and not previous.tail and {local_name(previous), local_name(element)} <= _IMPRINT_PARTS


def _gap_round(element: Element) -> Gap:
    name = local_name(element)
    if name in PARAGRAPHS:
        return Gap.PARAGRAPH
    if name in LINES:
        return Gap.LINE
    return Gap.SPACE if name in ("cell", "space", "stage") else Gap.NONE
