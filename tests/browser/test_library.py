from playwright.sync_api import expect

from tests.support import files
from tests.support.site import Site


def test_a_folder_a_zip_and_an_archive_item_come_in_through_the_browser(tmp_path, new_window, archive):
    folder = files.write(tmp_path / "odes", {"p1.hocr": files.hocr("An ode"), "p1.png": files.image()})
    loose = {"more.zip": files.zipped({"tale.txt": "A tale"}), "bad.pdf": "x", "m.csv": "identifier;title\nodes;Odes"}
    files.write(tmp_path / "loose", loose)
    archive.add_item("item", files.djvu("A hymn"), title="Hymns")
    with Site(tmp_path, SCANSION_ARCHIVE_URL=archive.url).start_lightly() as site:
        window = new_window(site.admin(), site)
        window.goto(f"{site.url}/library")
        window.get_by_label("Name").fill("Mine")
        window.keyboard.press("Enter")
        window.get_by_label("Choose a folder").set_input_files(folder)
        window.get_by_label("Choose files").set_input_files([tmp_path / "loose" / name for name in loose])
        window.get_by_label("From the Internet Archive").fill("item")
        window.get_by_role("button", name="Preview").click()
        expect(window.get_by_text("3 to add, 1 failed")).to_be_visible()
        expect(window.get_by_text("To add: odes (Odes), 1 page, 1 scan")).to_be_visible()
        window.get_by_role("button", name="Import the rest").click()
        expect(window.get_by_text("3 added, 1 failed")).to_be_visible()
        expect(window.get_by_text("bad.pdf: the PDF is damaged")).to_be_visible()
        expect(window.locator(".grid cite")).to_have_text(["Hymns", "Odes", "tale"])

        window.get_by_role("link", name="Hymns").click()
        window.get_by_role("link", name="leaf 1").click()
        expect(window.get_by_role("alert")).to_contain_text("drawn from its text")
        archive.serve("/download/item/page/n0.jpg", files.image(size=(300, 450), file_format="JPEG"))
        window.get_by_role("button", name="Try again").click()
        expect(window.locator("img.scan")).to_have_js_property("naturalWidth", 300)
