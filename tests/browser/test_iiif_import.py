from playwright.sync_api import expect

from tests.support import files
from tests.support.iiif import alto_link, canvas, manifest
from tests.support.site import Site


def test_a_manifest_comes_in_through_the_library_and_its_credit_is_shown_as_text(tmp_path, new_window, iiif_library):
    ocr = alto_link(iiif_library.serve("/1.xml", files.alto("An ode")))
    page = canvas(1, iiif_library.image_service("/1", size=(300, 450)), "Frontispiece", seeAlso=ocr)
    credit = {"value": {"en": ["<p><b>Town</b> Library &lt;i&gt;</p><script>alert(1)</script>"]}}
    url = iiif_library.serve("/odes,1820", manifest(page, requiredStatement=credit, rights="https://rights.example/by"))
    with Site(tmp_path, SCANSION_IIIF_HOSTS=iiif_library.host).start_lightly() as site:
        window = new_window(site.admin(), site)
        window.goto(f"{site.url}/library")
        window.get_by_label("Name").fill("Mine")
        window.keyboard.press("Enter")
        window.get_by_label("From a library, by IIIF").fill(f" {url}\n")
        window.get_by_role("button", name="Preview").click()
        expect(window.get_by_text("To add: odes-1820 (Odes), 1 page, 1 scan")).to_be_visible()
        window.get_by_role("button", name="Import", exact=True).click()
        window.get_by_role("link", name="Odes").click()
        window.locator(".grid.pages a").click()
        expect(window.locator("img.scan")).to_have_js_property("naturalWidth", 300)
        footer = window.locator(".page-footer small")
        expect(footer).to_have_text(["Frontispiece", "Town Library <i> · Rights: rights.example/by"])
