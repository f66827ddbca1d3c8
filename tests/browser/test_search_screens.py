"""Searching, pooling and judging, on one site. Each test makes its own project."""

import pytest
from playwright.sync_api import expect

from tests.support import files
from tests.support.poems import FERRY, ORCHARD, PROSE, set_in
from tests.support.screens import answer, task_on_screen
from tests.support.services import wait_until
from tests.support.site import Site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    books = {
        "ferry_djvu.xml": files.djvu(set_in(FERRY, "THE FERRY."), PROSE),
        "orchard_djvu.xml": files.djvu(set_in(ORCHARD, "THE ORCHARD."), PROSE),
    }
    files.write(folder / "books", books)
    with Site(folder) as site:
        site.command("import_books", folder / "books", "--collection", "Books").check_returncode()
        site.owner = site.start_lightly().admin()
        wait_until(lambda: not site.unfinished_jobs(), "the poems are indexed")
        yield site


@pytest.fixture
def window(site, new_window):
    return new_window(site.owner, site)


@pytest.fixture
def project(site, request):
    made = site.owner.post("projects/", name=request.node.name, template="relevance", collections=[1])
    return f"projects/{made['id']}/"


def as_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def pool(site, project, queries):
    site.owner.request("POST", project + "queries/", data=queries.encode())
    site.owner.post(project + "pool/", methods=[{"ranker": "bm25"}])
    wait_until(lambda: not site.unfinished_jobs(), "the results are pooled")


def test_arrows_step_through_the_results(site, window):
    window.goto(f"{site.url}/collections/1/search?q=robin+ferry")
    titles = window.locator(".hit h2")
    expect(titles).to_have_count(2)
    first, second = titles.all_inner_texts()
    window.get_by_role("link", name=first).click()
    expect(window.locator("h1")).to_have_text(first)
    window.keyboard.press("ArrowRight")
    expect(window.locator("h1")).to_have_text(second)
    window.keyboard.press("ArrowLeft")
    expect(window.locator("h1")).to_have_text(first)
    window.get_by_role("link", name="Search results").click()
    expect(titles).to_have_count(2)


def test_stop_words_and_whole_words_are_found(site, window):
    window.goto(f"{site.url}/collections/1/search?q=that+he+were+there")
    expect(window.get_by_text("searched for as a phrase")).to_be_visible()
    expect(window.locator(".hit mark.asked").first).to_have_text("that he were there")

    window.goto(f"{site.url}/collections/1/poems?q=robi")
    expect(window.locator(".poems li")).to_have_count(1)
    window.get_by_role("searchbox", name="Find words").fill('"robi"')
    expect(window.get_by_text("No poem matches")).to_be_visible()


def test_nothing_covers_the_first_rankers_checkbox(site, window, project):
    window.goto(f"{site.url}/{project}queries")
    box = window.get_by_role("group", name="Rankers").get_by_role("checkbox").first
    box.scroll_into_view_if_needed()
    assert box.evaluate("""box => {
        const { x, y, width, height } = box.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === box;
    }""")


def test_removing_a_query_asks_first(site, window, project):
    pool(site, project, "robin")
    window.goto(f"{site.url}/{project}queries")
    remove = window.get_by_role("region", name="Queries").get_by_role("button", name="Remove")
    asked = []
    window.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    remove.click()
    assert "“robin”, its 1 result in the pool" in asked[0]
    assert site.owner.get(project + "pool/")["queries"]
    window.once("dialog", lambda dialog: dialog.accept())
    remove.click()
    expect(window.get_by_text("No queries yet")).to_be_visible()


def test_files_of_queries_and_runs_are_previewed(site, window, project):
    window.goto(f"{site.url}/{project}queries")
    window.get_by_label("Or from a file").set_input_files(
        as_file("topics.csv", "id,query,description\n7,robin,A bird?")
    )
    window.get_by_role("button", name="Add the queries").click()
    expect(window.get_by_role("dialog")).to_contain_text("7: robin | A bird?")
    assert not site.owner.get(project + "pool/")["queries"]
    window.get_by_role("button", name="Import the queries").click()
    expect(window.get_by_text("Added: 1.")).to_be_visible()

    document = site.owner.get("collections/1/search/?q=robin")["hits"][0]["name"]
    window.get_by_text("A TREC run").click()
    window.get_by_label("TREC run", exact=True).set_input_files(as_file("run.txt", f"7 Q0 {document} 1 1 mine"))
    window.get_by_role("button", name="Preview").click()
    expect(window.get_by_role("dialog")).to_contain_text("New results to judge: 1.")
    assert not site.owner.get(project + "pool/")["runs"]
    window.get_by_role("button", name="Upload and pool").click()
    expect(window.get_by_text("1 result in the pool")).to_be_visible()
    expect(window.get_by_label("TREC run", exact=True)).to_have_value("")


def test_a_lexicon_is_previewed(site, window):
    window.goto(f"{site.url}/collections/1/search")
    window.get_by_role("button", name="Set up more rankers").click()
    chooser = window.get_by_label("Lexicon of emotions")
    preview = window.get_by_role("button", name="Preview").first
    chooser.set_input_files(as_file("metadata.csv", "identifier,title,creator,year\nodes,Odes,Keats,1820"))
    preview.click()
    expect(window.get_by_text("not of words and their emotions")).to_be_visible()
    chooser.set_input_files(as_file("moods.csv", "woe,sadness,1\nrobin,joy,1"))
    preview.click()
    expect(window.get_by_role("dialog", name="Preview of moods.csv")).to_contain_text("2 stems for 2 emotions")
    assert not site.owner.get("collections/1/search/rankers/")["aids"]
    window.get_by_role("button", name="Use it").click()
    expect(window.get_by_text("moods.csv: 2 stems")).to_be_visible()


def assert_fits_a_phone(window):
    task_on_screen(window)
    for part in window.locator(".question, .passage").all():
        place = part.bounding_box()
        assert place["x"] >= 0
        assert 300 < place["width"] <= 360 - place["x"]
    assert window.evaluate("document.documentElement.scrollWidth") <= 360


def test_judging_fits_a_phone(site, window, project):
    pool(site, project, "robin ferry | Is there a bird in it, or a boat that crosses a river?")
    window.set_viewport_size({"width": 360, "height": 740})
    window.goto(f"{site.url}/{project}label")
    assert_fits_a_phone(window)
    expect(window.locator(".labels button").filter(has_text="NOT-POETRY")).to_be_in_viewport(ratio=1)
    answer(window, "d")
    answer(window, "d")
    wait_until(lambda: site.owner.get(project + "pool/")["all_queries"]["judged"] == 2, "both are saved")

    source = site.owner.get(project)["id"]
    pairs = site.owner.post("projects/", name="Pairs", template="preference", source_project=source)["id"]
    site.owner.post(f"projects/{pairs}/pairs/")
    window.goto(f"{site.url}/projects/{pairs}/label")
    assert_fits_a_phone(window)

    window.goto(f"{site.url}/{project}queries")
    expect(window.get_by_text("2 results in the pool")).to_be_visible()
    assert window.evaluate("document.documentElement.scrollWidth") <= 360
    window.goto(f"{site.url}/{project}leaderboard?utm=mail")
    expect(window.get_by_label("Leaderboard").get_by_role("row", name="bm25")).to_be_visible()
    assert window.evaluate("document.documentElement.scrollWidth") <= 360
