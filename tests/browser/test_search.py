from playwright.sync_api import expect

from tests.support import files
from tests.support.poems import FERRY, ORCHARD, PROSE, set_in
from tests.support.screens import all_saved, answer, open_tab, task_on_screen
from tests.support.site import Site


def judge_all(window, url, key_for, count):
    window.goto(url)
    for _ in range(count):
        task_on_screen(window)
        answer(window, key_for(window.locator(".judged").inner_text()))
    all_saved(window)


def test_from_a_search_to_a_leaderboard(tmp_path, new_window):
    pages = (set_in(FERRY, "THE FERRY."), PROSE, set_in(ORCHARD, "THE ORCHARD."))
    files.write(tmp_path / "books", {"odes_djvu.xml": files.djvu(*pages)})
    with Site(tmp_path) as site:
        assert site.command("import_books", tmp_path / "books", "--collection", "Books").returncode == 0
        admin = site.start_lightly().admin()
        window = new_window(admin, site)
        window.goto(f"{site.url}/collections/1/search")
        window.get_by_label("Search for").fill("robins")
        window.keyboard.press("Enter")
        hit = window.locator(".hit").first
        expect(hit.locator("mark.asked")).to_have_text("robin")
        expect(hit.locator("rect.asked")).to_have_count(1)
        hit.get_by_role("link", name="THE ORCHARD.").click()
        expect(window.locator("rect.asked")).to_have_count(1)

        window.goto(f"{site.url}/projects/new")
        window.get_by_label("Name").first.fill("Birds")
        window.get_by_label("What to label").select_option("relevance")
        window.get_by_role("button", name="Create project").click()
        window.get_by_label("One on each line").fill("singing | Does a bird sing in it?")
        window.get_by_role("button", name="Add the queries").click()
        expect(window.get_by_text("Added: 1.")).to_be_visible()
        window.get_by_role("button", name="Pool their results").click()
        expect(window.get_by_text("2 results in the pool")).to_be_visible()

        colleague = site.join(admin.post("projects/1/invitations/", role="annotator")["link"], "colleague")
        bench = f"{site.url}/projects/1/label"
        judge_all(window, bench, lambda text: "d" if "robin" in text else "m", 2)
        judge_all(new_window(colleague, site), bench, lambda text: "d" if "robin" in text else "n", 2)
        window.goto(f"{site.url}/projects/1/adjudication")
        window.locator(".entries a").click()
        expect(window.locator(".question")).to_contain_text("Does a bird sing in it?")
        window.keyboard.press("m")
        window.keyboard.press("Enter")
        expect(window.locator(".question")).to_have_count(0)
        window.goto(f"{site.url}/projects/1/leaderboard?grading=adjudicated")
        expect(window.get_by_label("Leaderboard").get_by_role("row", name="bm25")).to_contain_text("1.0000.2001.000")

        open_tab(window, "Set up", "Queries")
        window.get_by_role("button", name="Start a preference project").click()
        expect(window.locator("h1")).to_have_text("Birds: side by side")
        judge_all(
            window, f"{site.url}/projects/2/label", lambda text: "lr"[text.index("robin") > text.index("ferry")], 1
        )
        assert admin.request("GET", "projects/2/export/preferences.txt").text.split()[1].startswith("odes/3/")
