from playwright.sync_api import expect

from tests.support import files
from tests.support.lost_saves import allow_saves, fail_saves
from tests.support.screens import all_saved
from tests.support.site import Site

COMMON = "the moon and the sea\n" * 6


def start(site, tmp_path, *pages):
    files.write(tmp_path / "books", {"odes_djvu.xml": files.djvu(*pages)})
    assert site.command("import_books", tmp_path / "books", "--collection", "Books").returncode == 0
    return site.start(workers=False).admin()


def line(window, number):
    return window.get_by_label(f"Line {number}", exact=True)


def press(window, *keys):
    for key in keys:
        window.keyboard.press(key)


def test_a_book_is_corrected_by_keyboard_and_no_typing_is_lost(tmp_path, new_window):
    with Site(tmp_path) as site:
        admin = start(site, tmp_path, "tlie night\nis long", COMMON, "a rnoon\nno rnoon\none rnoon", COMMON, COMMON)
        window = new_window(admin, site)
        window.goto(f"{site.url}/books/1/pages/0")
        window.get_by_role("button", name="Correct the text").click()
        expect(window.get_by_text("1 doubtful word on")).to_be_visible()
        press(window, "n", "Control+Enter")
        expect(line(window, 1)).to_have_value("the night")
        all_saved(window)

        window.keyboard.press("Tab")
        expect(window.get_by_role("button", name="Change to moon")).to_be_visible()
        window.keyboard.press("F2")
        window.get_by_label("Places").get_by_role("checkbox").nth(1).uncheck()
        window.get_by_role("button", name="Mend 2 places").click()
        expect(window.get_by_text("Mended 2 places")).to_be_visible()
        window.keyboard.press("Escape")
        expect(line(window, 3)).to_have_value("one moon")
        expect(line(window, 2)).to_have_value("no rnoon")

        line(window, 2).fill("no moon")
        second = window.context.new_page()
        second.goto(window.url)
        expect(line(second, 2)).to_have_value("no moon")
        second.close()
        fail_saves(window, "lines")
        line(window, 1).fill("a new moon")
        window.keyboard.press("Enter")
        expect(window.get_by_text("unsent: kept in this browser")).to_be_visible()
        window.reload()
        expect(line(window, 1)).to_have_value("a new moon")

        # Someone else changes that line before the server is reached again.
        saved = admin.get("pages/3/lines/")
        admin.post("pages/3/lines/", base_version=saved["text_version"], lines=[{"line": 0, "text": "a full moon"}])
        allow_saves(window, "lines")
        expect(window.get_by_role("alert")).to_contain_text("Saved: a full moon")
        window.get_by_role("button", name="Save mine").click()
        all_saved(window)
        assert admin.get("books/1/pages/2/")["text"] == "a new moon\nno moon\none moon"

        window.get_by_role("button", name="History").click()
        window.get_by_role("dialog").get_by_role("button", name="Undo").first.click()
        expect(line(window, 1)).to_have_value("a full moon")


def test_a_page_is_keyed_twice_adjudicated_and_applied(tmp_path, new_window):
    with Site(tmp_path) as site:
        admin = start(site, tmp_path, "tlie night\nis long")
        project = admin.post("projects/", name="Keying", collections=[1], template="transcription-empty")["id"]
        path = f"projects/{project}/"
        for name, first in (("anna", "the night"), ("ben", "the light")):
            window = new_window(site.join(admin.post(path + "invitations/", role="annotator")["link"], name), site)
            window.goto(f"{site.url}/{path}label")
            expect(line(window, 1)).to_be_focused()
            window.keyboard.type(f"{first}\nis  long")
            window.reload()
            expect(line(window, 1)).to_have_value(first)
            window.keyboard.press("Control+Enter")
            expect(line(window, 1)).to_have_count(0)
            all_saved(window)

        window = new_window(admin, site)
        window.goto(f"{site.url}/{path}agreement")
        expect(window.get_by_role("row", name="Between people")).to_contain_text("5.88%")
        window.goto(f"{site.url}/{path}adjudication/1")
        expect(window.locator(".readings mark")).to_have_text(["n", "l"])
        expect(line(window, 2)).to_have_count(0)
        press(window, "1", "Enter")
        expect(line(window, 1)).to_have_count(0)
        window.goto(f"{site.url}/{path}apply")
        window.get_by_role("button", name="Apply to 1 page").click()
        expect(window.get_by_text("Changed the text of 1 page")).to_be_visible()
        assert admin.get("books/1/pages/0/")["text"] == "the night\nis long"
