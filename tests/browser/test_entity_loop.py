import json

from playwright.sync_api import expect

from tests.support import files
from tests.support.entities import tiny_bert
from tests.support.screens import all_saved, answer, open_tab, task_on_screen
from tests.support.site import Site

NAMES = ["Abbot", "Baxter", "Carver", "Draper", "Elder", "Fowler", "Glover", "Hooper", "Inman", "Joiner"]


def test_labels_train_a_model_whose_suggestion_is_accepted(tmp_path, new_window):
    """Each page has a name of its own, so only a model can suggest it."""
    encoder = tiny_bert(tmp_path / "bert")
    books = {f"{name}.txt": f"Yesterday {name} walked in the rain" for name in NAMES}
    with Site(tmp_path, SCANSION_NER_ENCODERS=encoder, SCANSION_NER_RECIPE=encoder).start_lightly() as site:
        site.command("import_books", files.write(tmp_path / "books", books), "--collection", "Books")
        admin = site.admin()
        made = admin.post(
            "projects/", name="Names", collections=[1], template="poetry-entities", overlap_share=0, seed=1
        )
        path = f"projects/{made['id']}/"
        person = next(each["key"] for each in made["labels"] if each["name"] == "PER")
        window = new_window(admin, site)

        window.goto(f"{site.url}/{path}settings")
        window.get_by_label("Answers between trainings").fill("6")
        window.get_by_role("button", name="Save these settings").click()
        expect(window.get_by_text("Saved.")).to_be_visible()

        window.goto(f"{site.url}/{path}label")
        for _ in range(6):
            task_on_screen(window)
            window.keyboard.press("ArrowRight")
            window.keyboard.press(person)
            answer(window, "Enter")
        all_saved(window)

        window.goto(f"{site.url}/{path}model")
        expect(window.get_by_role("heading", name="Model 1 is in use")).to_be_visible(timeout=120_000)
        expect(window.get_by_role("region", name="Scores by label")).to_contain_text("PER")

        window.goto(f"{site.url}/{path}label")
        dashed = window.locator(".underline[data-suggested=true]")
        expect(dashed).to_have_count(1, timeout=60_000)
        expect(dashed).to_have_css("border-top-style", "dashed")
        name = window.locator(".words").inner_text().split()[1]
        window.keyboard.press("Enter")
        expect(window.get_by_text("No suggestion has been accepted.")).to_be_visible()
        window.keyboard.press("Shift+Space")
        expect(dashed).to_have_count(0)
        answer(window, "Enter")

        expect(dashed).to_have_count(1)
        answer(window, "0")
        all_saved(window)
        rows = [json.loads(line) for line in admin.request("GET", path + "export/spans.jsonl").text.splitlines()]
        helped = [
            [row["text"][s["start"] : s["end"]] for s in row["spans"]] for row in rows if row["suggestions_shown"]
        ]
        assert sorted(helped) == [[], [name]]
        window.goto(f"{site.url}/{path}suggestions")
        expect(window.get_by_role("listitem", name="The project’s model")).to_contain_text("50%")

        open_tab(window, "Publish", "Names")
        window.get_by_role("button", name="Tag books with a model").click()
        window.get_by_role("button", name="Tag them").click()
        window.get_by_label("Find a name").fill(name.lower())
        window.get_by_role("region", name="Mentions").get_by_role("link", name=name).click()
        expect(window.locator(".underline[data-active=true]")).to_have_text("PER")
        expect(window.locator(".words")).to_contain_text(name)
