"""Small files in each format. A page is given as text, and its words are boxed on a grid."""

import io
import random
import string
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from PIL import Image

WIDTH = 1000
HEIGHT = 1500


def grid(text):
    """Each line as (word, left, top, right, bottom)."""
    lines = []
    for row, line in enumerate(text.split("\n") if text else []):
        left = 100 + 10 * (len(line) - len(line.lstrip()))
        words = []
        for word in line.split():
            words.append((word, left, 100 + 40 * row, left + 10 * len(word), 130 + 40 * row))
            left += 10 * len(word) + 10
        lines.append(words)
    return lines


def djvu(*pages, leaves=None, prefix="book"):
    def word(text, left, top, right, bottom):
        return f'<WORD coords="{left},{bottom},{right},{top}">{escape(text)}</WORD>'

    def page(text, leaf):
        lines = "".join(f"<LINE>{''.join(word(*each) for each in line)}</LINE>\n" for line in grid(text))
        parameter = f'<PARAM name="PAGE" value="{prefix}_{leaf:04}.djvu"/>'
        return f'<OBJECT width="{WIDTH}" height="{HEIGHT}">{parameter}<HIDDENTEXT>{lines}</HIDDENTEXT></OBJECT>\n'

    body = "".join(map(page, pages, leaves or range(1, len(pages) + 1)))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE DjVuXML>\n<DjVuXML><BODY>\n{body}</BODY></DjVuXML>'


def hocr_of(body):
    return f"<html><head><title/></head><body>{body}</body></html>"


def hocr(*pages, image=""):
    def word(text, *box):
        return f"<span class='ocrx_word' title='bbox {' '.join(map(str, box))}'>{escape(text)}</span> "

    def page(text):
        lines = "".join(f"<span class='ocr_line'>{''.join(word(*w) for w in line)}</span>" for line in grid(text))
        return f"""<div class='ocr_page' title='image "{image}"; bbox 0 0 {WIDTH} {HEIGHT}'>{lines}</div>"""

    return hocr_of("".join(map(page, pages)))


def alto_of(lines, width=WIDTH, height=HEIGHT, unit="pixel"):
    return (
        '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">'
        f"<Description><MeasurementUnit>{unit}</MeasurementUnit></Description>"
        f'<Layout><Page WIDTH="{width}" HEIGHT="{height}">{lines}</Page></Layout></alto>'
    )


def alto(text):
    def word(content, left, top, right, bottom):
        size = f'WIDTH="{right - left}" HEIGHT="{bottom - top}"'
        return f'<String CONTENT={quoteattr(content)} HPOS="{left}" VPOS="{top}" {size}/>'

    return alto_of("".join(f"<TextLine>{''.join(word(*each) for each in line)}</TextLine>" for line in grid(text)))


def abbyy(*pages):
    def word(text, left, top, _, bottom):
        return "".join(
            f'<charParams l="{left + 10 * n}" t="{top}" r="{left + 10 * n + 10}" b="{bottom}">{escape(c)}</charParams>'
            for n, c in enumerate(text + " ")
        )

    def page(text):
        lines = "".join(
            f"<line><formatting>{''.join(word(*w) for w in line)}</formatting></line>" for line in grid(text)
        )
        return f'<page width="{WIDTH}" height="{HEIGHT}">{lines}</page>'

    namespace = "http://www.abbyy.com/FineReader_xml/FineReader10-schema-v1.xml"
    return f'<document xmlns="{namespace}">{"".join(map(page, pages))}</document>'


def pagexml_of(regions, image=""):
    namespace = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
    page = f'<Page imageFilename="{image}" imageWidth="{WIDTH}" imageHeight="{HEIGHT}">{regions}</Page>'
    return f'<PcGts xmlns="{namespace}">{page}</PcGts>'


def pagexml(text, image=""):
    def word(content, left, top, right, bottom):
        coords = f'<Coords points="{left},{top} {right},{top} {right},{bottom} {left},{bottom}"/>'
        return f"<Word>{coords}<TextEquiv><Unicode>{escape(content)}</Unicode></TextEquiv></Word>"

    lines = "".join(f"<TextLine>{''.join(word(*each) for each in line)}</TextLine>" for line in grid(text))
    return pagexml_of(f"<TextRegion>{lines}</TextRegion>", image)


def scandata(shown):
    pages = "".join(
        f'<page leafNum="{leaf}"><addToAccessFormats>{str(flag).lower()}</addToAccessFormats></page>'
        for leaf, flag in enumerate(shown)
    )
    return f"<book><pageData>{pages}</pageData></book>"


def pdf(*lines):
    """One page of 300 by 400 points, with a text layer."""
    stream = "BT /F1 12 Tf 14 TL 30 360 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 400]/Contents 4 0 R"
        "/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        f"4 0 obj<</Length {len(stream)}>>stream\n{stream}\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF"
    )


def saved(picture, file_format, **options):
    buffer = io.BytesIO()
    picture.save(buffer, file_format, **options)
    return buffer.getvalue()


def image(shade=200, size=(100, 150), file_format="PNG"):
    return saved(Image.new("L", size, shade), file_format)


def shade_of(content):
    return Image.open(io.BytesIO(content)).convert("L").getpixel((5, 5))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(folder)


def _words(seed, count):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 7))) for _ in range(count))


def verse(seed):
    return "\n".join("      " + _words(f"{seed}/{line}", 4).capitalize() + " moonlight" for line in range(8))


def prose(seed):
    return "\n".join(_words(f"{seed}/{line}", 12) for line in range(20))
