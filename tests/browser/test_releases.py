import hashlib
import io
import uuid
import zipfile

from playwright.sync_api import expect

from tests.browser.test_gold_standard import click, download
from tests.support import files
from tests.support.site import Site


def label_pages(person, path, label, pages):
    for _ in range(pages):
        [task] = person.post(path + "next/", preload=0)["tasks"]
        person.post(path + "annotations/", id=str(uuid.uuid4()), task=task["id"], label=label, preload=0)


def test_a_release_is_previewed_made_under_pseudonyms_and_withdrawn(tmp_path, new_window):
    with Site(tmp_path).start_lightly() as site:
        books = {f"{name}_djvu.xml": files.djvu(*map(files.prose, range(2))) for name in "xyz"}
        site.command("import_books", files.write(tmp_path / "books", books), "--collection", "Books")
        admin = site.admin()
        project = admin.post("projects/", name="Pages", collections=[1], seed=1, overlap_share=1)
        path = f"projects/{project['id']}/"
        hopkins = site.join(admin.post(path + "invitations/", role="annotator")["link"], "Hopkins")
        label_pages(hopkins, path, project["labels"][0]["id"], 5)
        window = new_window(admin, site)
        window.goto(f"{site.url}/{path}releases")
        click(window, "New release")
        expect(window.get_by_text("there is nothing to release")).to_be_visible()

        label_pages(admin, path, project["labels"][0]["id"], 4)
        window.reload()
        click(window, "New release")
        expect(window.get_by_text("Left out of the gold: 1 waiting for another annotator.")).to_be_visible()
        click(window, "Freeze the release")
        content = download(window, "v1")
        assert b"Hopkins" not in zipfile.ZipFile(io.BytesIO(content)).read("annotations.jsonl")

        click(window, "New release")
        window.get_by_label("still waits for another annotator").check()
        window.get_by_label("Name the annotators").check()
        click(window, "Freeze the release")
        expect(window.get_by_role("region", name="v2")).to_contain_text("with names")
        click(window, "Show the differences")
        expect(window.get_by_role("region", name="Comparison").get_by_role("row", name="added")).to_have_count(1)

        first = window.get_by_role("region", name="v1")
        first.get_by_role("button", name="Withdraw").click()
        click(window, "Withdraw the release")
        expect(first).to_contain_text("Its file is deleted")
        expect(first).to_contain_text(hashlib.sha256(content).hexdigest())
        expect(first.get_by_role("link", name="Download")).to_have_count(0)
