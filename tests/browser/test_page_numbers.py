from playwright.sync_api import expect

from tests.support import files
from tests.support.site import Site


def test_numbers_are_corrected_and_a_citation_leads_back_to_its_page(tmp_path, new_window):
    pages = ["Title", *(f"{number} ODES\n{files.prose(number)}" for number in (42, 43, 44))]
    contents = {
        "old odes_djvu.xml": files.djvu(*pages),
        "m.csv": "identifier,title,creator,year\nold odes,Odes,Keats,1820",
    }
    with Site(tmp_path).start_lightly() as site:
        admin = site.admin()
        admin.wait_for_job(admin.start_import(admin.post("collections/", name="Mine")["id"], contents))
        window = new_window(admin, site)
        window.goto(f"{site.url}/books/1")
        window.get_by_role("link", name="p. 43 (leaf 3)").click()
        caption = window.locator(".caption")
        expect(caption).to_contain_text("p. 43 (leaf 3)")

        window.keyboard.press("n")
        window.get_by_label("First page number").fill("xii")
        window.keyboard.press("Enter")
        expect(window.get_by_role("row", name="Leaves 3–4 pp. xii–xiii Corrected")).to_be_visible()
        expect(caption).to_contain_text("p. xii (leaf 3)")
        window.get_by_role("button", name="Undo").click()
        expect(caption).to_contain_text("p. 43 (leaf 3)")
        window.keyboard.press("Escape")

        window.evaluate("Object.defineProperty(navigator, 'clipboard', { value: undefined })")  # as without HTTPS
        window.get_by_role("button", name="Copy citation").click()
        address = f"{site.url}/cite/1/old%20odes/3"
        expect(window.get_by_label("Copy it from here")).to_have_value(f"Keats, Odes (1820), p. 43. {address}")
        window.goto(address)
        expect(window).to_have_url(f"{site.url}/books/1/pages/2")
