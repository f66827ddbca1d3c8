from playwright.sync_api import expect

from tests.support import files
from tests.support.site import Site

BOTH = "Mr. B-PER O\nDarcy I-PER I-PERSON\nmet O O\nAnn B-PER I-PERSON\nand O O\nshe B-PER O\nsmiled O O\n"


def test_from_files_to_an_error_in_its_context(tmp_path, new_window):
    path = files.write(tmp_path / "in", {"novel.tsv": BOTH}) / "novel.tsv"
    with Site(tmp_path).start_lightly() as site:
        window = new_window(site.admin(), site)
        window.goto(site.url)
        window.get_by_role("link", name="Evaluations").click()
        window.get_by_role("button", name="New evaluation").click()
        window.get_by_label("Name").fill("People")
        window.keyboard.press("Enter")
        for button, name, column in (("Add a gold standard", "LitBank", "1"), ("Add a run", "Tagger", "2")):
            window.get_by_role("button", name=button).click()
            window.get_by_label("Choose files").set_input_files(path)
            window.get_by_label("Name in the grid").fill(name)
            window.get_by_label("Tag columns").fill(column)
            window.get_by_role("button", name="Add", exact=True).click()
            expect(window.get_by_role("dialog")).to_have_count(0)
        expect(window.get_by_text("never meet")).to_be_visible()
        expect(window.get_by_label("count its gold spans as missed")).to_be_checked()
        window.get_by_label("Labels to treat as one").fill("PERSON=PER")
        window.get_by_role("button", name="Apply").click()
        cell = window.get_by_role("link", name="Tagger against LitBank: 40.0")
        expect(cell).to_be_visible()
        with window.expect_download() as download:
            window.get_by_role("link", name="LaTeX").click()
        assert "Tagger & 40.00" in download.value.path().read_text()

        cell.click()
        errors = window.get_by_role("region", name="Differences").locator("mark")
        expect(errors).to_have_text(["Mr. Darcy", "Darcy", "she"])
        expect(window.get_by_text("an interval needs 5 documents, and this rests on 1")).to_be_visible()
        window.get_by_text("Overlapping", exact=True).click()
        expect(errors).to_have_text(["she"])
        window.get_by_text("Tokens", exact=True).click()
        expect(errors).to_have_text(["Mr.", "she"])
        expect(window.get_by_role("region", name="Patterns").get_by_role("button")).to_have_count(2)
        window.get_by_role("button", name="Pronouns").click()
        expect(errors).to_have_text(["she"])

        window.get_by_role("link", name="People").click()
        window.get_by_role("link", name="Compare the networks").click()
        characters = window.get_by_role("region", name="Main characters").get_by_role("rowheader")
        expect(characters).to_have_text(["Mr. Darcy", "Ann"])
        expect(window.get_by_role("region", name="Overlap").get_by_role("row").last).to_contain_text("2 of 2")
