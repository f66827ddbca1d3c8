"""Copying the documents that runs name, for people to judge. A poem is copied as it was when it was ranked."""

from collections.abc import Collection

from annotations.models import Passage, Project
from corpus.models import Page
from formats.trec import poem_place
from poems.lines import boxes_on
from poems.models import PoemPart
from retrieval.indexes.documents import former_poems_named, ids_named
from retrieval.models import Unit


def copy_passages(project: Project, names: Collection[str]) -> list[Passage]:
    """Make unsaved passages for the names. A name whose book has been deleted is left out."""
    collection_id = project.collections.get().pk
    passages = [Passage(project=project, name=name) for name in sorted(names)]
    if project.whole_pages:
        page_ids = ids_named(Unit.PAGES, collection_id, names)
        return [_fill_from_page(each, page_ids[each.name]) for each in passages if each.name in page_ids]
    poem_ids = ids_named(Unit.POEMS, collection_id, names)
    former_poems = former_poems_named(collection_id, set(names) - poem_ids.keys())
    for passage in passages:
        part = PoemPart.objects.filter(poem=poem_ids.get(passage.name, 0)).select_related("poem", "page").first()
        if part:
            _fill(passage, part.page, part.lines, part.poem.title, part.poem.text)
        elif former := former_poems.get(passage.name):
            _fill(passage, former.page, former.lines, former.title, former.text)
        else:
            _fill_from_its_name(passage, collection_id)
    return [passage for passage in passages if passage.page_id]


def _fill_from_page(passage: Passage, page_id: int) -> Passage:
    passage.page_id, passage.text = Page.objects.values_list("pk", "text").get(pk=page_id)
    return passage


def _fill_from_its_name(passage: Passage, collection_id: int) -> None:
    """Rebuild a poem of which no copy was kept. Its name says where it began and how many lines it had."""
    book, leaf, first_line, line_count = poem_place(passage.name)
    pages = Page.objects.filter(book__collection=collection_id, book__identifier=book)
    first_page = pages.filter(leaf=leaf).first()
    if not first_page:
        return
    page_lines = first_page.text.split("\n")
    lines = [number for number, line in enumerate(page_lines) if number >= first_line and line.strip()][:line_count]
    verse = [page_lines[number] for number in lines]
    for text in pages.filter(index__gt=first_page.index).order_by("index").values_list("text", flat=True)[:line_count]:
        verse += filter(str.strip, text.split("\n"))
    _fill(passage, first_page, lines, "", "\n".join(verse[:line_count]))


def _fill(passage: Passage, page: Page, lines: list[int], title: str, text: str) -> None:
    (boxes,) = boxes_on(page, lines)
    sizes = (page.width, page.height) * 2
    passage.page_id = page.pk
    passage.title = title
    passage.text = text
    passage.lines = lines
    passage.boxes = [[round(edge / size, 4) for edge, size in zip(box, sizes, strict=True)] for box in boxes]
