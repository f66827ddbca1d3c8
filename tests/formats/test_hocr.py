import subprocess

import pytest
from PIL import Image, ImageDraw

from formats.errors import FormatError
from formats.fonts import font
from tests.support import files
from tests.support.notes import page_and_notes, pages_and_notes


def span(kind, inside, title="bbox 0 0 9 9"):
    return f"<span class='{kind}' title='{title}'>{inside}</span>"


def word(inside):
    return span("ocrx_word", inside)


def line(inside, title="bbox 0 0 90 9"):
    return span("ocr_line", inside, title)


def alternatives(best, other):
    return f"<span class='alternatives'>\n <ins class='alt'>{best}</ins>\n <del class='alt'>{other}</del>\n</span>"


def choices(*letters):
    return span("ocrx_cinfo", "".join(span("ocrx_cinfo", letter, "x_confs 50") for letter in letters), "")


def page_of(inside):
    return files.hocr_of(f"<div class='ocr_page' title='bbox 0 0 100 100'>{inside}</div>")


@pytest.mark.parametrize(
    "inside",
    [
        line(word(alternatives("sea", "see")) + word("wall")),
        line(word(alternatives("s" + alternatives("e", "c") + "a", "see")) + word("wall")),
        line(alternatives(word("sea") + word("wall"), word("seawall"))),
        alternatives(line("sea wall"), line("see well")),
        line("se" + alternatives("a", "e") + " wall"),
        line(word("<span class='alternatives'><del>see</del><ins>sea</ins></span>") + word("wall")),
        line(word("sea<span class='alternatives'><del class='alt'>see</del></span>") + word("wall")),
        line(word("sea" + choices("s", "5") + choices("e") + choices("a", "o")) + word("wall")),
        line(word(choices("s", "5") + choices("e") + choices("a", "o")) + word("wall")),
    ],
    ids=range(9),
)
def test_only_the_preferred_reading_is_read(tmp_path, inside):
    page, (note,) = page_and_notes(tmp_path, "p.hocr", page_of(inside))
    assert page.text == "sea wall"
    assert "other reading" in note


@pytest.mark.parametrize(
    "options", ["lstm_choice_mode=1", "lstm_choice_mode=2", "lstm_choice_mode=2 hocr_char_boxes=1"]
)
def test_tesseracts_own_choices_are_left_out(tmp_path, tesseract, options):
    picture = Image.new("L", (400, 120), 255)
    ImageDraw.Draw(picture).text((20, 30), "The harbour", 0, font(60))
    settings = [part for option in ["tessedit_create_hocr=1", *options.split()] for part in ("-c", option)]
    run = subprocess.run(
        ["tesseract", "stdin", "stdout", *settings], input=files.saved(picture, "PNG"), capture_output=True, check=True
    )
    assert page_and_notes(tmp_path, "p.hocr", run.stdout)[0].text == "The harbour"


@pytest.mark.parametrize(
    ("inside", "text"),
    [
        (
            f"Head{line(word('one'))}between<p>the lines</p>{line('two')}foot",
            "Head\none\nbetween\nthe lines\ntwo\nfoot",
        ),
        (line(f"an {word('old')}, grey {word('wall')}."), "an old, grey wall."),
        (f"{word('a')} <em>{word('b')}</em><br>{word('c')}{line('d')}", "a b\nc\nd"),
        (line("b", "order 2") + line("a", "order 1"), "a\nb"),
        (line(word(span("ocrx_cinfo", "o", "x_bboxes 0 0 1 1") + "\n" + span("ocrx_cinfo", "f", "x_confs 9"))), "of"),
        (line("one<!-- no --><br>two<script>no</script> <del>struck</del>"), "one two struck"),
    ],
    ids=range(6),
)
def test_text_is_read_wherever_it_stands(tmp_path, inside, text):
    page, notes = page_and_notes(tmp_path, "p.hocr", page_of(inside))
    assert page.text == text
    assert notes == []


def test_pages_may_be_any_element_and_files_may_be_joined(tmp_path):
    joined = (
        files.hocr("one") + "\n" + files.hocr("two").replace("div", "section").replace("<title/>", "<title>x</title>")
    )
    pages, notes = pages_and_notes(tmp_path, {"a.hocr": joined})
    assert [page.text.text for page in pages] == ["one", "two"]
    assert notes == []


def test_words_outside_every_page_are_counted(tmp_path):
    _, notes = page_and_notes(tmp_path, "p1.hocr", files.hocr("one").replace("</body>", "<p>Scanned here</p></body>"))
    assert notes == ["left out 2 words outside the hOCR's pages (leaf 1)"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (page_of(line("one") + "</div>" + line("two")), "in no ocr_page"),
        (files.hocr("one", "two").replace("</div>", "", 1), "starts inside another"),
        (page_of("<span class='ocr_line'>one" * 400), "check that its tags close"),
    ],
    ids=range(3),
)
def test_markup_that_would_lose_lines_is_refused(tmp_path, content, cause):
    with pytest.raises(FormatError, match=cause):
        pages_and_notes(tmp_path, {"p.hocr": content})


def test_ocropus_measures_from_the_foot_of_the_scan(tmp_path):
    content = files.hocr_of(f"<meta content='ocropus-0.4'><div class='ocr_page'>{line('a', 'bbox 10 20 30 40')}</div>")
    (page,), _ = pages_and_notes(tmp_path, {"p.hocr": content, "p.png": files.image(size=(100, 150))})
    assert page.text.boxes.tolist() == [[10, 110, 30, 130]]
