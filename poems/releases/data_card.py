"""A poetry release's data card."""

from annotations.releases.front_matter import front_matter
from corpus.credits import credits_section
from formats.markdown import escaped, markdown_table
from formats.messages import counted
from poems.releases.manifest import Manifest

_CONFIGS = [
    {"config_name": "poems", "default": True, "data_files": "poems.jsonl"},
    {"config_name": "works", "data_files": "works.jsonl"},
]
_AUTHOR_SOURCES = {
    "person": "Given by a person",
    "signature": "Read from a signature",
    "heading": "Read from a heading",
    "book": "The creator of a book by one poet",
}
_FILES = {
    "poems.xml": "The poems as TEI P5, with their pages, their sources, and who corrected what",
    "poems.jsonl": "A row for each poem, with its lines and their boxes on each page",
    "poems.csv": "The same rows, without lines and boxes",
    "texts": "A text file for each poem, described in `metadata.csv`",
    "works.jsonl": "A row for each work",
    "works.csv": "The same rows, for a spreadsheet",
    "manifest.json": "This card's figures",
    "SHA256SUMS": "For `sha256sum --check SHA256SUMS`",
}


def data_card(manifest: Manifest) -> str:
    title = f"Poems from {manifest['collection']}"
    sections = [
        front_matter(title, manifest["licence"], _CONFIGS),
        f"# {escaped(title)}: {escaped(manifest['name'])}",
        manifest["description"],
        f"A poetry corpus, as it was on {manifest['created_on']}. "
        f"Licence: {escaped(manifest['licence']) or 'not stated'}.",
        *_contents(manifest),
        *_checking(manifest),
        *_authors(manifest),
        *_people(manifest),
        *credits_section(manifest),
        "## Files",
        "\n".join(f"- `{name}`: {about}" for name, about in _FILES.items()),
    ]
    return "\n\n".join(filter(None, sections))


def _contents(manifest: Manifest) -> list[str]:
    units = ("books", "pages", "poems", "works")
    paragraphs = [
        "## Contents",
        escaped(manifest["selection"]),
        markdown_table([unit.title() for unit in units], [[manifest["counts"][unit] for unit in units]]),
        "Books and pages are those that hold one of these poems. Each printing counts as a poem, and the printings of "
        "one poem are one work. Works were grouped by comparing texts, except where people joined or split them. "
        f"Poems that are only an excerpt of their work: {manifest['excerpts']:,}.",
    ]
    if count := manifest["books_not_searched"]:
        paragraphs.append(f"**{counted(count, 'book')} of the collection had not yet been searched for poems.**")
    if count := manifest["books_not_compared"]:
        paragraphs.append(
            f"**The newest poems of {counted(count, 'book')} had not yet been compared with the others, so the count "
            "of works may be too high.**"
        )
    return paragraphs


def _checking(manifest: Manifest) -> list[str]:
    poems = manifest["counts"]["poems"]
    checked = manifest["counts"]["checked"]
    corrected = manifest["corrected_unchecked"]
    states = [
        ("Checked by a person, and unchanged since", checked),
        ("Corrected in part by a person, but not checked", corrected),
        ("As a model found it", poems - checked - corrected),
    ]
    paragraphs = [
        "## How far it was checked",
        f"Checked by a person: {checked:,} of {counted(poems, 'poem')}.",
        markdown_table(["State", "Poems"], states),
    ]
    if count := manifest["changed_since_check"]:
        paragraphs.append(f"Poems that changed after a check, and so do not count as checked: {count:,}.")
    if checked < poems:
        paragraphs += [
            "The unchecked poems were found by a model, which gave each line of a book a role, such as title, verse or "
            "running head. Their bounds, titles and authors may be wrong, and their text has the errors of its OCR. "
            "The model may also have missed poems.",
            markdown_table(["Found by", "Unchecked poems"], sorted(manifest["unchecked_by_finder"].items())),
        ]
    return paragraphs


def _authors(manifest: Manifest) -> list[str]:
    authors = manifest["authors"]
    rows = [(about, authors.get(source, 0)) for source, about in _AUTHOR_SOURCES.items()]
    rows.append(("None is known", manifest["counts"]["poems"] - sum(authors.values())))
    return ["## Authors", markdown_table(["The poem's author", "Poems"], [row for row in rows if row[1]])]


def _people(manifest: Manifest) -> list[str]:
    rows = [(name, done["corrected"], done["checked"]) for name, done in manifest["people"].items()]
    if not rows:
        return []
    return [
        "## Who corrected it",
        "Names are pseudonyms. Times of day are left out." if manifest["pseudonyms"] else "",
        markdown_table(["Person", "Poems corrected", "Poems checked"], rows),
    ]
