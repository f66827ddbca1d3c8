"""The screens of the index of names."""

import uuid

from playwright.sync_api import expect

from tests.support.site import Site

TEXT = "Tom Sawyer met Becky. Tom ran to Becky. Tom hid from Huck."
NAMES = [(0, 10), (15, 20), (22, 25), (33, 38), (40, 43), (53, 57)]


def test_a_group_is_corrected_beside_the_network(tmp_path, new_window):
    with Site(tmp_path) as site:
        admin = site.start_lightly().admin()
        collection = admin.post("collections/", name="Novels")["id"]
        admin.wait_for_job(admin.start_import(collection, {"tom.txt": TEXT.encode()}))
        project = admin.post("projects/", name="Tom", collections=[collection], template="novel-characters")
        path = f"projects/{project['id']}/"
        (task,) = admin.post(path + "next/", preload=0)["tasks"]
        spans = [{"start": start, "end": end, "label": project["labels"][0]["id"]} for start, end in NAMES]
        admin.post(path + "annotations/", id=str(uuid.uuid4()), task=task["id"], status="labelled", spans=spans)

        window = new_window(admin, site)
        window.goto(f"{site.url}/{path}names")
        expect(window.get_by_role("region", name="Names", exact=True)).to_contain_text("3 names")
        window.keyboard.press("3")
        drawing = window.get_by_role("group", name="Drawing of the network")
        labels = drawing.locator("text")
        expect(labels).to_have_text(["Tom", "Becky", "Huck"])

        wordings = window.get_by_role("group", name="Wordings")
        drawing.get_by_role("button", name="Tom").press("Enter")
        wordings.get_by_role("button", name="Tom Sawyer").click()
        window.keyboard.press("s")
        expect(labels).to_have_text(["Becky", "Tom", "Huck", "Tom Sawyer"])
        window.keyboard.press("u")
        expect(labels).to_have_text(["Tom", "Becky", "Huck"])

        drawing.get_by_role("button", name="Huck").press("Enter")
        expect(wordings).to_contain_text("Huck")
        window.keyboard.press("m")
        window.get_by_role("dialog").get_by_role("button", name="Tom").dblclick()
        expect(labels).to_have_text(["Tom", "Becky"])
        expect(wordings).to_contain_text("Huck 1")

        window.keyboard.press("u")
        expect(labels).to_have_text(["Tom", "Becky", "Huck"])
        drawing.get_by_role("button", name="Huck").press("Enter")
        expect(wordings).not_to_contain_text("Tom")
        window.keyboard.press("m")
        window.get_by_label("Find the other name").fill("sawyer")
        expect(window.get_by_role("dialog").get_by_role("listitem")).to_have_count(1)
        window.keyboard.press("Enter")
        expect(labels).to_have_text(["Tom", "Becky"])
        expect(window.get_by_role("region", name="Chosen name")).to_contain_text("corrected")

        window.keyboard.press("2")
        expect(window.get_by_role("row", name="Undated")).to_contain_text("Tom 4")
        window.keyboard.press("1")
        window.get_by_role("region", name="Mentions").get_by_role("link").first.click()
        expect(window.locator(".underline[data-active=true]")).to_have_text("PERSON")
