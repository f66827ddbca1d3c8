import re

from playwright.sync_api import expect

from tests.support import files
from tests.support.poems import FERRY, ORCHARD, PROSE, QUOTING, set_in
from tests.support.screens import all_saved, answer, task_on_screen
from tests.support.site import Site


def mark_names_in_the_quoted_poem(window, site):
    window.goto(f"{site.url}/collections/1/poems?only=embedded")
    window.get_by_role("button", name="Mark names in these").click()
    expect(window.get_by_text("1 poem now")).to_be_visible()
    window.get_by_label("Name", exact=True).fill("Quoted")
    window.get_by_role("button", name="Create project").click()
    expect(window.get_by_text("Filters: quoted within prose.")).to_be_visible()
    window.get_by_role("link", name="Start labelling").click()
    expect(window.locator(".block:not([data-dimmed]) .words")).to_have_text(FERRY.split("\n")[:4])
    expect(window.locator(".dimming .part-edge")).to_have_count(1)
    window.locator(".block[data-dimmed]").first.click()
    window.keyboard.press("ArrowRight")
    expect(window.get_by_text("Selected ferry")).to_be_visible()


def test_imported_books_show_their_poems_and_an_audit_says_how_many_there_are(tmp_path, new_window):
    books = {"odes_djvu.xml": files.djvu(set_in(FERRY, "THE FERRY."), PROSE, set_in(ORCHARD, "THE ORCHARD."))}
    files.write(tmp_path / "books", books | {"report_djvu.xml": files.djvu(QUOTING, *[PROSE] * 26)})
    with Site(tmp_path) as site:
        assert site.command("import_books", tmp_path / "books", "--collection", "Books").returncode == 0
        admin = site.start_lightly().admin()
        window = new_window(admin, site)
        window.goto(f"{site.url}/collections/1")
        window.get_by_role("link", name="Poems found").click()
        expect(window.locator(".poems li")).to_have_count(3)
        window.get_by_role("button", name="Within prose").click()
        expect(window.locator(".poems li")).to_have_count(1)
        expect(window.get_by_text("In 2 books")).to_be_visible()
        window.locator(".poems a").click()
        expect(window.locator(".marked-page rect.verse")).to_have_count(4)
        expect(window.get_by_role("link", name="Poems found")).to_have_attribute("href", re.compile("only=embedded"))
        window.get_by_label("Reprints").get_by_role("link", name="THE FERRY.").click()
        expect(window.locator("h1")).to_have_text("THE FERRY.")
        window.keyboard.press("ArrowRight")
        expect(window.locator("h1")).to_have_text("THE ORCHARD.")

        mark_names_in_the_quoted_poem(window, site)

        project = admin.post("projects/", name="Hunt", collections=[1], batches_only=True)["id"]
        window.goto(f"{site.url}/projects/{project}/estimates")
        window.get_by_role("button", name="Prepare an audit").click()
        window.get_by_label("To within").fill("20")
        expect(window.get_by_label("Price")).to_contain_text(re.compile(r"About 1?\d pages"))
        window.get_by_role("button", name="Start the audit").click()
        pages = int(re.search(r"waits for (\d+)", window.get_by_text("waits for").inner_text())[1])
        window.goto(f"{site.url}/projects/{project}/label")
        for _ in range(pages):
            task = task_on_screen(window)
            (text,) = (
                each["page"]["text"] for each in admin.post(f"projects/{project}/next/")["tasks"] if each["id"] == task
            )
            answer(window, "p" if "ferry" in text or "robin" in text else "r")
        all_saved(window)
        window.goto(f"{site.url}/projects/{project}/estimates")
        expect(window.get_by_label("Audit")).to_contain_text(
            re.compile(r"With 95% confidence, 3 to \d+ of the 30 pages")
        )
        expect(window.get_by_text("The goal is met")).to_be_visible()
