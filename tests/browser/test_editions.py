import json
import zipfile

from playwright.sync_api import expect

from tests.support import files
from tests.support.poems import FERRY, ORCHARD, PROSE, set_in
from tests.support.site import Site
from tests.support.tei import parsed


def downloaded(window, name):
    with window.expect_download() as download:
        window.get_by_role("link", name=name).click()
    return download.value.path()


def test_the_filtered_poems_are_exported_released_and_withdrawn(tmp_path, new_window):
    odes = files.djvu(set_in(FERRY, "THE FERRY."), PROSE, set_in(ORCHARD, "THE ORCHARD."))
    files.write(tmp_path / "books", {"odes_djvu.xml": odes})
    with Site(tmp_path) as site:
        assert site.command("import_books", tmp_path / "books", "--collection", "Books").returncode == 0
        window = new_window(site.start_lightly().admin(), site)
        window.goto(f"{site.url}/collections/1/poems?q=robin")
        expect(window.locator(".poems li")).to_have_count(1)
        window.keyboard.press("e")
        expect(window.get_by_role("dialog")).to_contain_text("1 poem · 1 work · 1 page of 1 book")
        assert parsed(downloaded(window, "poems.xml").read_bytes()).xpath("//head/text()") == ["THE ORCHARD."]

        window.get_by_role("link", name="Make a release…").click()
        window.reload()
        expect(window.get_by_text("has the words “robin”")).to_be_visible()
        expect(window.get_by_label("Name", exact=True)).to_be_focused()
        window.keyboard.type("robins\n")
        release = window.get_by_role("region", name="robins")
        release.get_by_role("button", name="Data card").click()
        expect(window.get_by_role("dialog")).to_contain_text("Checked by a person: 0 of 1 poem.")
        window.keyboard.press("Escape")
        with zipfile.ZipFile(downloaded(window, "Download")) as bundle:
            assert [json.loads(line)["text"] for line in bundle.open("poems.jsonl")] == [ORCHARD]

        release.get_by_role("button", name="Withdraw…").click()
        window.get_by_role("button", name="Withdraw the release").click()
        expect(release).to_contain_text("Its file is deleted.")
        window.keyboard.press("n")
        expect(window.get_by_text("2 poems · 2 works")).to_be_visible()
