import json

import pytest
from playwright.sync_api import expect

from tests.support import files
from tests.support.lost_saves import allow_saves, fail_saves
from tests.support.screens import all_saved, answer, task_on_screen
from tests.support.site import Site

pytestmark = pytest.mark.also_in_firefox

OPENING = "📖 The Bank of Dublin wrote to nightin-\ngale Keats, and Keats wrote back."
PAGE = "\n".join([OPENING, *files.prose(1).splitlines(), *files.prose(2).splitlines()[:12]])

# The middle of some characters, on screen.
POINT_OF = """([words, from]) => {
    const node = [...document.querySelectorAll(".words")].find((line) => line.textContent.includes(words)).firstChild;
    const range = new Range(), at = node.data.indexOf(words) + from;
    range.setStart(node, at); range.setEnd(node, at + 1);
    const box = range.getBoundingClientRect();
    return [box.left + box.width / 2, box.top + box.height / 2];
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, chromium_path):
    folder = tmp_path_factory.mktemp("site")
    scan = {"p.hocr": files.hocr(PAGE), "p.png": files.image(250, (files.WIDTH, files.HEIGHT))}
    with Site(folder).start(workers=False) as running:
        running.command("import_books", files.write(folder / "scan", scan), "--collection", "Scan")
        texts = ["by John Keats", "هذا بيت شعر من المتنبي الكبير", "👩‍🔬 e\u0301te\u0301 先娶王女", "First\fSecond"]
        for number, text in enumerate(texts):
            running.command("import_books", files.write(folder / str(number), {"a.txt": text}), "--collection", number)
        running.person = running.admin()
        yield running


class Workbench:
    def __init__(self, site, window, name, collection):
        made = site.person.post("projects/", name=name, collections=[collection], template="poetry-entities")
        self.site = site
        self.window = window
        self.path = f"projects/{made['id']}/"
        window.goto(f"{site.url}/{self.path}label")
        task_on_screen(window)
        window.evaluate("document.fonts.ready")

    def press(self, keys):
        for key in keys.split():
            self.window.keyboard.press(key)

    def point(self, words, character=0):
        return self.window.evaluate(POINT_OF, [words, character])

    def on_scan(self, x, y):
        script = "([x, y]) => { const p = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()); return [p.x, p.y] }"
        return self.window.evaluate(script.replace("svg", "document.querySelector('.leaf svg')"), [x, y])

    def drag(self, start, end):
        self.window.mouse.move(*start)
        self.window.mouse.down()
        self.window.mouse.move(*end, steps=3)
        self.window.mouse.up()

    def rows(self):
        return list(
            map(json.loads, self.site.person.request("GET", f"{self.path}export/spans.jsonl").text.splitlines())
        )

    def finish(self, key="Enter"):
        answer(self.window, key)
        all_saved(self.window)
        return [(span["start"], span["end"], span["label"]) for span in self.rows()[0]["spans"]]


@pytest.fixture
def open_bench(site, new_window, request):
    return lambda collection=1, **options: Workbench(
        site, new_window(site.person, site, **options), request.node.name, collection
    )


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_nested_spans_by_mouse_and_keyboard_export_exactly(open_bench):
    bench = open_bench()
    window = bench.window
    bench.drag(bench.point("Bank", 2), bench.point("Dublin", 1))
    bench.press("o Shift+M")
    bench.drag(bench.on_scan(250, 115), bench.on_scan(290, 115))  # Dublin
    bench.press("l ArrowRight ArrowRight ArrowRight Shift+ArrowRight p")  # over the broken word
    window.mouse.click(*bench.point("Keats"))
    bench.press("p a q n")
    window.keyboard.type("the poet?\n")
    expect(window.get_by_role("dialog")).to_have_count(0)
    margins = window.locator(".margin")
    bench.drag(middle(margins.nth(0)), middle(margins.nth(1)))

    window.mouse.move(*bench.point("wrote"))
    expect(window.locator("path.pointed")).to_have_attribute("d", "M310 100H360V130H310z")
    window.mouse.move(*bench.on_scan(130, 115))
    assert window.evaluate("String(...CSS.highlights.get('pointed'))") == "The"
    tops = (
        window.locator(".block")
        .first.locator(".underline")
        .evaluate_all("bars => bars.map(b => b.getBoundingClientRect().top)")
    )
    assert len(set(tops)) == 3

    assert bench.finish() == [
        (0, len(OPENING), "POETRY"),
        (6, 20, "ORG"),
        (6, 20, "MISC"),
        (14, 20, "LOC"),
        (30, 49, "PER"),
        (44, 49, "PER"),
        (55, 60, "PER"),
    ]
    (row,) = bench.rows()
    assert (row["text"][30:49], row["spans"][5]["note"], row["spans"][5]["unsure"]) == (
        "nightin-\ngale Keats",
        "the poet?",
        True,
    )
    assert row["spans"][3]["boxes"] == [[240, 100, 300, 130]]


def test_spans_are_resized_relabelled_and_deleted(open_bench):
    bench = open_bench()
    bench.press("ArrowRight p Delete ArrowRight p . . , [ ] o")
    grip = middle(bench.window.locator(".grip[data-edge=end]"))
    x, y = bench.point("wrote", 2)
    start = middle(bench.window.locator(".grip[data-edge=start]"))
    bench.drag(start, (start[0], start[1] + 1))  # a mere touch changes nothing
    bench.drag(grip, (x, grip[1]))
    bench.window.keyboard.down("Alt")
    bench.drag(bench.point("back", 1), bench.point("back", 2))
    bench.window.keyboard.up("Alt")
    bench.press("m")
    assert (bench.finish(), y < grip[1]) == ([(6, 26, "ORG"), (68, 70, "MISC")], True)


def test_the_start_grip_moves_from_a_word_broken_by_a_line_end(open_bench):
    bench = open_bench()
    bench.drag(bench.point("nightin", 1), bench.point("Keats", 1))
    bench.press("p")
    grip = middle(bench.window.locator(".grip[data-edge=start]"))
    bench.drag(grip, (bench.point("wrote", 2)[0], grip[1]))
    assert bench.finish() == [(21, 49, "PER")]


def test_the_keyboard_alone_labels_undoes_and_redoes(open_bench):
    bench = open_bench(2)
    expect(bench.window.locator(".span-text")).to_be_focused()
    bench.press("Enter")
    expect(bench.window.get_by_text("Nothing is marked")).to_be_visible()
    bench.press("End Shift+ArrowLeft p Control+z")
    expect(bench.window.locator(".underline")).to_have_count(0)
    bench.press("Control+Shift+z c")
    bench.window.keyboard.type("also poems\n")
    assert (bench.finish(), bench.rows()[0]["comment"]) == ([(3, 13, "PER")], "also poems")
    bench.press("b")
    expect(bench.window.locator(".underline")).to_have_count(1)
    bench.press("j Delete")
    assert bench.finish("0") == []


def test_arabic_reads_from_the_right_and_keeps_logical_offsets(open_bench):
    bench = open_bench(3)
    words = ["هذا", "بيت", "شعر", "من", "المتنبي", "الكبير"]
    places = [bench.point(word)[0] for word in words]
    assert places == sorted(places, reverse=True)
    bench.drag(bench.point(words[3]), bench.point(words[4], 3))
    bench.press("p")
    start, end = (middle(bench.window.locator(f".grip[data-edge={edge}]"))[0] for edge in ("start", "end"))
    assert start > end
    bench.press("Home ArrowLeft l")
    assert bench.finish() == [(4, 7, "LOC"), (12, 22, "PER")]


@pytest.mark.chromium_only("Playwright sends no touches to Firefox")
def test_emoji_marks_and_cjk_by_touch_and_by_character(open_bench):
    bench = open_bench(4, has_touch=True)
    bench.press("ArrowRight Alt+Shift+ArrowLeft m")
    for character in "王女":
        bench.window.touchscreen.tap(*bench.point(character))
    bench.window.get_by_role("button", name="P PER").tap()
    assert bench.finish() == [(4, 7, "MISC"), (12, 14, "PER")]


@pytest.mark.chromium_only("Playwright sends no touches to Firefox")
def test_a_finger_drags_on_the_text_and_in_the_margin(open_bench):
    bench = open_bench(has_touch=True)
    browser = bench.window.context.new_cdp_session(bench.window)

    def swipe(start, end):
        halfway = [(a + b) / 2 for a, b in zip(start, end, strict=True)]
        for kind, points in (("Start", [start]), ("Move", [halfway]), ("Move", [end]), ("End", [])):
            touches = [{"x": x, "y": y} for x, y in points]
            browser.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})

    swipe(bench.point("Bank"), bench.point("Dublin", 3))
    expect(bench.window.locator(".inspector")).to_contain_text("Bank of Dublin")
    bench.press("o")
    swipe(*(middle(bench.window.locator(".margin").nth(line)) for line in (0, 1)))
    expect(bench.window.locator(".band")).to_have_count(2)
    assert bench.finish() == [(0, len(OPENING), "POETRY"), (6, 20, "ORG")]


def test_a_neighbouring_page_can_be_read_but_not_marked(open_bench):
    bench = open_bench(5)
    here = bench.window.locator(".words").inner_text()
    bench.press("p " + ("PageDown" if here == "First" else "PageUp"))
    expect(bench.window.locator(".text-panel")).to_contain_text("Second" if here == "First" else "First")
    bench.press("l Enter Escape")
    expect(bench.window.locator(".underline")).to_be_visible()
    assert bench.finish() == [(0, len(here), "PER")]


def test_a_draft_outlasts_a_reload_and_reaches_another_browser(open_bench, new_window, site):
    bench = open_bench(2)
    with bench.window.expect_response("**/draft/"):
        bench.press("p")
    other = new_window(site.person, site)
    other.goto(bench.window.url)
    expect(other.locator(".underline")).to_have_count(1)
    with other.expect_response("**/draft/"):
        other.keyboard.press("m")
    bench.window.reload()
    expect(bench.window.locator(".underline")).to_have_count(2)

    for path in ("draft", "annotations"):
        fail_saves(bench.window, path)
    bench.press("End l")
    bench.window.reload()
    expect(bench.window.locator(".underline")).to_have_count(3)
    answer(bench.window, "Enter")
    bench.window.reload()
    expect(bench.window.get_by_role("button", name="1 answer unsent")).to_be_visible()
    allow_saves(bench.window, "annotations")
    all_saved(bench.window)
    assert len(bench.rows()[0]["spans"]) == 3


def test_unsent_marks_are_not_called_saved_and_outlast_an_answer_from_another_browser(open_bench, new_window, site):
    bench = open_bench(2)
    fail_saves(bench.window, "draft")
    bench.press("p")
    expect(bench.window.get_by_text("Marks unsent")).to_be_visible()
    other = new_window(site.person, site)
    other.goto(bench.window.url)
    answer(other, "0")
    all_saved(other)
    bench.window.reload()
    expect(bench.window.get_by_text("No page is free")).to_be_visible()
    bench.window.keyboard.press("b")
    expect(bench.window.get_by_text("not yet part of your saved answer")).to_be_visible()
    answer(bench.window, "Enter")
    all_saved(bench.window)
    assert len(bench.rows()[0]["spans"]) == 1
