"""From the first link to the export, as a new admin and an annotator would go."""

import json
import re
import zipfile

from playwright.sync_api import expect

from tests.support.kappa import assert_kappas_match_scikit_learn
from tests.support.screens import all_saved, answer, create_account, open_tab, task_on_screen
from tests.support.services import wait_until
from tests.support.site import Site


def key_for_the_page(window):
    task_on_screen(window)
    lines = window.locator(".text-panel pre").inner_text().splitlines()
    if len(lines) < 4:
        return "b"
    return "p" if sum(line[0].isupper() and not line[-1].isdigit() for line in lines) > 0.8 * len(lines) else "r"


def test_two_people_label_sixty_pages_and_export_them(tmp_path, new_window):
    with Site(tmp_path).start() as site:
        admin = new_window()
        annotator = new_window()
        create_account(admin, site.first_link, "admin")
        admin.get_by_role("button", name="Create the sample project").click()
        open_tab(admin, "Set up", "Settings")
        admin.get_by_label("Pages for two annotators").fill("100")
        admin.get_by_role("button", name="Save the project").click()
        expect(admin.get_by_text("Saved.")).to_be_visible()
        admin.get_by_label("Weight of Model unsure").fill("200")
        admin.get_by_role("button", name="Save the mix").click()
        expect(admin.get_by_text("drawn afresh")).to_be_visible()
        open_tab(admin, "Set up", "People")
        admin.get_by_role("button", name="Make a link").click()
        create_account(annotator, admin.get_by_label("Link for one person").input_value(), "annotator")

        def learning():
            return admin.request.get(f"{site.url}/api/projects/1/learning/").json()

        def settled():
            return all(job["finished_at"] for job in learning()["jobs"])

        wait_until(settled, "the queue is filled")
        for window in (admin, annotator):
            window.get_by_role("link", name="Start labelling").click()
            task_on_screen(window)
            window.keyboard.press("x")
        pressed = {"admin": [], "annotator": []}
        for page in range(30):
            for name, window in (("admin", admin), ("annotator", annotator)):
                # The first three keys are fixed, so that both classes and a disagreement exist in any random order.
                pressed[name].append(
                    {"admin": "prp", "annotator": "prr"}[name][page] if page < 3 else key_for_the_page(window)
                )
                answer(window, pressed[name][-1])
                all_saved(window)
            if page == 11:
                wait_until(lambda: learning()["models"] and settled(), "the new model has chosen pages")

        admin.get_by_role("link", name="Sample: find the poetry").click()
        expect(admin.get_by_role("row", name="Model unsure")).to_be_visible()
        expect(admin.get_by_text(re.compile(r"Model \d+ learned from"))).to_be_visible()
        open_tab(admin, "Publish", "Export")
        with admin.expect_download() as download:
            admin.get_by_role("link", name="dataset.zip").click()
        dataset = zipfile.ZipFile(download.value.path())
        rows = [json.loads(line) for line in dataset.read("labels.jsonl").splitlines()]
        report = json.loads(dataset.read("agreement.json"))

        names = {"p": "POETRY", "r": "PROSE", "b": "BLANK"}
        for name, keys in pressed.items():
            assert [row["label"] for row in rows if row["annotator"] == name] == [names[key] for key in keys]
        assert all(row["seconds"] > 0 for row in rows)
        assert sum(bool(row["model_version"]) for row in rows[-24:]) >= 8
        assert_kappas_match_scikit_learn(rows, report)
        open_tab(admin, "Review", "Agreement")
        kappa = report["overall"]["scores"]["cohen"]["value"]
        expect(admin.get_by_role("row", name="Cohen").first).to_contain_text(f"{kappa:.3f}")
        assert "ERROR" not in site.log.read_text()
