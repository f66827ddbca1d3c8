"""An admin keeps the authority list: imports it, looks an id up, merges, splits and undoes, mostly by keyboard."""

import uuid
from contextlib import closing

from playwright.sync_api import expect

from tests.support import files
from tests.support.reconciliation import Service
from tests.support.site import Site

TEXT = "Helen met Paris and Nell met Helen"
LIST = (
    "Name;Aliases;Type;Note;Born\nHelen of Troy;Helen|Nell;PER;Queen of Sparta;\nParis;Alexander;PER;Son of Priam;?\n"
)


def link_everything(person, path, links):
    (task,) = person.post(path + "next/")["tasks"]
    label = person.get(path)["labels"][0]["id"]
    places = [(start, words) for words in links for start in range(len(TEXT)) if TEXT.startswith(words, start)]
    spans = [{"start": at, "end": at + len(words), "label": label, "link": links[words]} for at, words in places]
    person.post(path + "annotations/", id=str(uuid.uuid4()), task=task["id"], spans=spans)


def test_an_admin_keeps_the_authority_list(tmp_path, new_window):
    with closing(Service()) as service, Site(tmp_path, SCANSION_RECONCILIATION_SERVICES=service.url) as site:
        site.start(workers=False)
        site.command("import_books", files.write(tmp_path / "books", {"a.txt": TEXT}), "--collection", "Books")
        admin = site.admin()
        project = admin.post("projects/", name="Names", collections=[1], template="poetry-entities", overlap_share=1)
        path = f"projects/{project['id']}/"
        window = new_window(admin, site)
        card = window.get_by_role("region", name="Entity", exact=True)
        rows = window.locator(".entity-table th button")
        window.goto(f"{site.url}/{path}settings")
        window.get_by_role("link", name="Open the list of entities").click()
        expect(window.get_by_text("No entities yet")).to_be_visible()

        window.keyboard.press("i")
        window.get_by_label("CSV file").set_input_files({"name": "a.csv", "mimeType": "", "buffer": LIST.encode()})
        window.get_by_role("button", name="Preview").click()
        expect(window.get_by_text("These columns were left out: Born.")).to_be_visible()
        window.get_by_role("button", name="Import it").dblclick()
        expect(rows).to_have_text(["Helen of Troy", "Paris"])

        ann = site.join(admin.post(path + "invitations/", role="annotator")["link"], "ann")
        helen = ann.get(path + "authority/")["entities"][0]["link"]
        own = ann.post(path + "authority/", name="Prince Paris", type="PER")["link"]
        link_everything(ann, path, {"Helen": helen, "Nell": helen, "Paris": own})
        window.reload()
        expect(rows).to_have_count(2)
        window.get_by_role("button", name="Show it").click()
        expect(rows).to_have_count(3)
        window.get_by_role("button", name="Prince Paris").click()
        expect(card).to_contain_text("Only those who made it")
        window.keyboard.press("m")
        window.get_by_role("radio", name="Paris").check()
        window.keyboard.press("Enter")
        expect(card).to_contain_text("Unshared aliasesPrince Paris")

        window.keyboard.press("l")
        window.get_by_label("Type").select_option("human")
        expect(window.get_by_text("capital of France")).to_have_count(0)
        expect(window.get_by_text("son of Priam · human")).to_be_visible()
        window.get_by_role("button", name="Take this id").click()
        expect(card.get_by_role("link")).to_have_text("http://www.wikidata.org/entity/Q167646")

        window.keyboard.press("k")
        expect(card).to_contain_text("Helen 2Nell 1")
        window.keyboard.press("Delete")
        expect(window.get_by_role("alert")).to_contain_text("cannot be deleted")
        window.keyboard.press("s")
        window.get_by_role("checkbox", name="Nell").check()
        window.get_by_role("button", name="Move 1 mention").click()
        expect(rows).to_have_text(["Helen of Troy", "Nell", "Paris"])
        window.keyboard.press("u")
        expect(rows).to_have_text(["Helen of Troy", "Paris"])
        expect(card).to_contain_text("Helen 2Nell 1")

        window.keyboard.press("e")
        window.get_by_label("Note").fill("Daughter of Zeus")
        window.get_by_role("button", name="Save").click()
        expect(card).to_contain_text("Daughter of Zeus")
