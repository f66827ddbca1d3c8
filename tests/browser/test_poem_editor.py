from playwright.sync_api import expect

from tests.support import files
from tests.support.poems import FERRY, ORCHARD, PROSE, set_in
from tests.support.site import Site


def press(window, *keys):
    for key in keys:
        expect(window.locator("main[data-ready=true]")).to_be_visible()
        window.keyboard.press(key)


def type_and_save(window, text):
    expect(window.locator("input:focus, textarea:focus")).to_be_visible()
    window.keyboard.press("Control+a")
    window.keyboard.type(text)
    window.keyboard.press("Enter")
    expect(window.locator("input:focus, textarea:focus")).to_have_count(0)


def test_poems_are_corrected_and_checked_by_keyboard_and_a_second_tab_overwrites_nothing(tmp_path, new_window):
    pages = (set_in(FERRY, "THE FERRY."), PROSE, set_in(ORCHARD, "THE ORCHARD."))
    files.write(tmp_path / "books", {"odes_djvu.xml": files.djvu(*pages)})
    with Site(tmp_path) as site:
        assert site.command("import_books", tmp_path / "books", "--collection", "Books").returncode == 0
        admin = site.start_lightly().admin()
        window = new_window(admin, site)
        window.goto(f"{site.url}/collections/1/poems")
        window.locator(".poems a").first.click()
        window.get_by_role("button", name="Correct the poem").click()
        poem = window.get_by_role("region", name="The poem", exact=True)

        press(window, *["ArrowDown"] * 4, "s")
        expect(poem).to_contain_text("Poem 1 of 3")
        expect(poem).not_to_contain_text("harbours")
        press(window, "u")
        expect(poem).to_contain_text("harbours")
        press(window, "e")
        type_and_save(window, "The ferry leaves the shore at ten,")
        expect(poem).to_contain_text("at ten")
        press(window, "u")
        expect(poem).to_contain_text("at six")
        press(window, "Shift+B")
        type_and_save(window, "Ann Lee")

        other_tab = new_window(admin, site)
        other_tab.goto(window.url)
        press(other_tab, "i")
        press(window, "i")
        type_and_save(window, "The Ferry")
        other_tab.get_by_label("Title", exact=True).fill("The Boat")
        other_tab.keyboard.press("Enter")
        expect(other_tab.get_by_role("dialog")).to_contain_text("This poem has changed since you opened it")

        press(window, "Enter")
        expect(poem).to_contain_text("THE ORCHARD")
        window.reload()
        expect(poem).to_contain_text("Poem 2 of 2")
        expect(poem).to_contain_text("Ann Lee")

        window.goto(f"{site.url}/collections/1/poems")
        window.get_by_label("Checked", exact=True).select_option("yes")
        expect(window.locator(".poems h2")).to_have_text(["The Ferry"])
        expect(window.locator(".poems li")).to_contain_text("Checked by admin")
