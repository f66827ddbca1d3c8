from playwright.sync_api import expect

from tests.support import files
from tests.support.screens import all_saved, answer, task_on_screen
from tests.support.site import Site

TEXT = "Tlie road to Londou\nwas where Ann met Tom"


def test_spans_on_screen_follow_a_correction_and_are_marked_until_saved(new_window, tmp_path):
    with Site(tmp_path).start(workers=False) as site:
        scan = {"p.hocr": files.hocr(TEXT), "p.png": files.image(250, (files.WIDTH, files.HEIGHT))}
        site.command("import_books", files.write(tmp_path / "scan", scan), "--collection", "Scan")
        admin = site.admin()
        project = admin.post("projects/", name="Names", collections=[1], template="poetry-entities")
        path = f"projects/{project['id']}/"
        key = next(label["key"] for label in project["labels"] if not label["region"])
        window = new_window(admin, site)

        def press(*keys):
            for each in keys:
                window.keyboard.press(each)

        def correct(version, line, text):
            admin.post("pages/1/lines/", base_version=version, lines=[{"line": line, "text": text}])

        def saved_spans():
            (task,) = admin.get(path + "annotations/")["answers"]
            text = task["page"]["text"]
            return [(text[span["start"] : span["end"]], span["text_changed"]) for span in task["latest"]["spans"]]

        window.goto(f"{site.url}/{path}label")
        task_on_screen(window)
        press(*["ArrowRight"] * 3, key)
        all_saved(window)
        correct(0, 0, "The long road to London")
        press(*["ArrowRight"] * 3, key)  # still on the old text
        marked = window.get_by_role("region", name="Spans whose text was corrected")
        expect(marked.get_by_role("button")).to_have_text(["London"])
        expect(window.locator(".words").first).to_contain_text("The long road to London")
        answer(window, "Enter")
        all_saved(window)
        assert saved_spans() == [("London", False), ("Ann", False)]
        assert not admin.post(path + "next/")["drafts"]

        correct(1, 1, "was where Amy met Tom")
        window.goto(f"{site.url}/{path}adjudication")
        window.get_by_text("Text corrected").click()
        expect(window.get_by_text("text corrected in 1 span")).to_be_visible()
        window.get_by_text("text corrected in 1 span").click()
        expect(marked.get_by_role("button")).to_have_text(["Amy"])
        press("Enter")
        expect(window.get_by_text("No span needs a look")).to_be_visible()
