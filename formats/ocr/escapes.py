"""Some of the Internet Archive's books were escaped twice, so that `&quot;` is left once their XML is read."""

import html
import re

from formats.notes import PageNote, PageNotes

ESCAPED_TWICE = PageNote("restored {} that the file escapes twice, such as &quot; for a quotation mark", "character")
# XML's own escapes only: old books are full of "&c;", and bad OCR of "&not;".
_ESCAPE = re.compile(r"&(?:amp;)*(amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")


def unescaped(text: str, notes: PageNotes) -> str:
    if "&" not in text:
        return text
    text, count = _ESCAPE.subn(lambda found: html.unescape(f"&{found[1]};"), text)
    notes[ESCAPED_TWICE] += count
    return text
