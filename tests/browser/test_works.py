from playwright.sync_api import expect

from tests.support import files
from tests.support.poems import FERRY, ORCHARD, PROSE, set_in
from tests.support.site import Site


def test_printings_are_compared_split_and_joined_by_keyboard(tmp_path, new_window):
    variant = FERRY.replace("six,", "five,").replace("light;", "light!")
    books = {
        "odes_djvu.xml": files.djvu(set_in(FERRY, "THE FERRY."), PROSE, set_in(ORCHARD, "THE ORCHARD.")),
        "songs_djvu.xml": files.djvu(PROSE, set_in(variant, "THE FERRY.")),
    }
    files.write(tmp_path / "books", books)
    with Site(tmp_path) as site:
        assert site.command("import_books", tmp_path / "books", "--collection", "Books").returncode == 0
        window = new_window(site.start_lightly().admin(), site)
        window.goto(f"{site.url}/collections/1/works?min_books=2")
        window.get_by_role("link", name="THE FERRY.").click()
        expect(window.locator(".comparison ins")).to_have_text(["five", "!"])
        window.keyboard.press("p")
        expect(window.locator(".comparison ins")).to_have_text(["five"])

        printings = window.locator(".printings tbody tr")
        window.keyboard.press("s")
        window.get_by_role("button", name="Split off").press("Enter")
        expect(printings).to_have_count(1)
        window.keyboard.press("j")
        window.get_by_role("searchbox", name="Find words").fill("orchard")
        window.get_by_role("radio", name="THE ORCHARD.").press("Space")
        window.keyboard.press("Enter")
        expect(printings).to_have_count(2)

        window.reload()
        for undone in ("join", "split"):
            expect(window.get_by_role("button", name=f"Undo the {undone}")).to_be_visible()
            window.keyboard.press("u")
        expect(window.get_by_label("Joins and splits").get_by_text("undone by")).to_have_count(2)
        expect(window.locator(".comparison ins")).to_have_text(["five"])
        window.keyboard.press("o")
        expect(window.get_by_label("Reprints")).to_contain_text("2 books")
        window.keyboard.press("o")
        expect(printings).to_have_count(2)
