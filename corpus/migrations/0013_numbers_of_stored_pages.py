from typing import Any

from django.apps.registry import Apps
from django.db import migrations

from formats.lines import PageLines, lines_of, unplaced_lines
from formats.page import PageText
from formats.running_numbers import combine_numbers, infer_numbers


def _lines(page: Any) -> PageLines:
    if page.text_offset is not None or not page.layout:
        return unplaced_lines(page.text)
    return lines_of(PageText.unpack(page.text, page.width, page.height, bytes(page.layout)))


def number_stored_pages(apps: Apps, _: object) -> None:
    """Infer the printed numbers of the books that are stored already, a book at a time."""
    page_rows = apps.get_model("corpus", "Page").objects
    paginations = apps.get_model("corpus", "Pagination").objects
    for book in list(apps.get_model("corpus", "Book").objects.filter(pagination=None).values_list("pk", flat=True)):
        pages = list(page_rows.filter(book=book).order_by("index"))
        if any(page.document_digest for page in pages):
            continue
        stated = [page.printed_number for page in pages]
        inferred = infer_numbers(map(_lines, pages))
        numbers = combine_numbers(stated, inferred)
        if not any(numbers):
            continue
        paginations.create(book_id=book, stated=stated, inferred=inferred)
        for page, number in zip(pages, numbers, strict=True):
            if number:
                page.number_source = "files" if number == page.printed_number else "inferred"
            page.printed_number = number
        page_rows.bulk_update(pages, ["printed_number", "number_source"], 200)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0012_page_numbers")]

    operations = [migrations.RunPython(number_stored_pages, migrations.RunPython.noop)]
