import uuid

from playwright.sync_api import expect

from tests.support.services import wait_until
from tests.support.site import Site


def test_a_finished_audit_shows_its_skips_and_outlives_a_change_of_positive_labels(tmp_path, new_window):
    with Site(tmp_path).start_lightly() as site:
        admin = site.admin()
        project = admin.post("sample/")
        here = f"projects/{project['id']}/"
        labels = {each["name"]: each["id"] for each in project["labels"]}
        admin.request("PATCH", here, json={"batches_only": True})
        admin.post(here + "audits/")
        [audit] = wait_until(lambda: admin.get(here + "estimates/")["audits"], "the audit is prepared")
        people = [each["id"] for each in admin.get(here + "members/")]
        admin.post(f"{here}audits/{audit['id']}/start/", people=people, aim="share", figure=0.2)
        tasks = admin.post(here + "next/")["tasks"]
        answer = {"status": "skipped"}
        while tasks:
            tasks = admin.post(here + "annotations/", id=str(uuid.uuid4()), task=tasks[0]["id"], **answer)["tasks"]
            answer = {"label": labels["POETRY"]}
        admin.request("PATCH", f"{here}labels/{labels['POETRY']}/", json={"positive": False})

        window = new_window(admin, site)
        window.goto(f"{site.url}/{here}estimates")
        card = window.get_by_role("region", name="Audit", exact=True)
        expect(card).to_contain_text("counts those that it was prepared with: POETRY, LYRICS, POETIC-PLAY.")
        card.get_by_text("The strata").click()
        expect(card.locator("thead th").nth(4)).to_have_text("Skipped")
        assert sum(map(int, card.locator("tbody tr > :nth-child(5)").all_inner_texts())) == 1
