import json
import re

import pytest
from playwright.sync_api import expect

from tests.support import files
from tests.support.lost_saves import allow_saves, fail_saves, lose_next_reply
from tests.support.screens import all_saved, answer, task_on_screen
from tests.support.site import PASSWORD, Site

pytestmark = pytest.mark.also_in_firefox

TITLE = "<img src=x onerror=alert(1)> & Poems"

# When each picture that came from the server was asked for. Firefox's requests also list those that it had in memory.
DOWNLOADS = """performance.getEntriesByType("resource")
    .filter((entry) => entry.name.includes("image.jpg") && entry.transferSize > 0)
    .map((entry) => [entry.name, entry.startTime])"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, chromium_path):
    folder = tmp_path_factory.mktemp("site")
    pages = [f"Page {leaf}\n{files.verse(leaf)}" for leaf in range(1, 41)]
    files.write(folder / "in", {"a_djvu.xml": files.djvu(*pages), "m.csv": f"identifier,title\na,{TITLE}\n"})
    with Site(folder).start(workers=False) as running:
        running.command("import_books", folder / "in", "--collection", "Books")
        running.person = running.admin()
        yield running


@pytest.fixture
def project(site, request):
    made = site.person.post("projects/", name=request.node.name, collections=[1], overlap_share=0, seed=1)
    return f"projects/{made['id']}/"


@pytest.fixture
def bench(site, project, new_window):
    window = new_window(site.person, site)
    window.goto(f"{site.url}/{project}label")
    task_on_screen(window)
    return window


@pytest.fixture
def saved(site, project):
    def labels_and_comments():
        lines = site.person.request("GET", f"{project}export/labels.jsonl").text.splitlines()
        return [(row["label"], row["comment"]) for row in map(json.loads, lines)]

    return labels_and_comments


def test_one_key_saves_in_one_request_and_the_next_page_is_already_there(bench, saved):
    expect(bench.locator("cite")).to_have_text(TITLE)
    expect(bench.get_by_text("No scan · drawn from the text")).to_be_visible()
    bench.wait_for_function(f"() => {DOWNLOADS}.length > 1")
    pressed_at = bench.evaluate("performance.now()")
    requests = []
    bench.on("request", lambda request: requests.append(request.url))
    answer(bench, "p")
    task_on_screen(bench)
    all_saved(bench)
    picture = bench.locator("img.scan").evaluate("image => image.src")
    assert max(asked_at for url, asked_at in bench.evaluate(DOWNLOADS) if url == picture) < pressed_at
    assert [url.split("/")[-2] for url in requests if "/api/projects/" in url] == ["annotations"]
    assert saved() == [("POETRY", "")]


def test_a_held_key_answers_one_page(bench, saved):
    for _ in range(4):
        bench.keyboard.down("r")
        task_on_screen(bench)
    all_saved(bench)
    assert saved() == [("PROSE", "")]


def test_a_stray_apostrophe_does_not_give_the_next_keys_to_the_browsers_search(bench, saved):
    bench.evaluate("addEventListener('blur', () => { window.lostFocus = true })")
    bench.keyboard.press("'")
    answer(bench, "p")
    task_on_screen(bench)
    bench.keyboard.press("c")
    bench.keyboard.type("o'er/e'en\n")
    answer(bench, "r")
    all_saved(bench)
    assert saved() == [("POETRY", ""), ("PROSE", "o'er/e'en")]
    assert not bench.evaluate("window.lostFocus")


def test_undo_goes_back_page_by_page_and_through_a_reload(bench, saved):
    first = answer(bench, "p")
    second = answer(bench, "s")
    answer(bench, "u")
    assert task_on_screen(bench) == second
    all_saved(bench)
    bench.reload()
    answer(bench, "Control+z")
    assert [answer(bench, "r"), answer(bench, "i")] == [first, second]
    all_saved(bench)
    assert saved() == [("PROSE", ""), ("INDEX", "")]


def test_typing_a_comment_triggers_no_shortcut_and_survives_a_reload(bench, saved):
    task = task_on_screen(bench)
    bench.keyboard.press("c")
    bench.keyboard.type("pursuit / sure?")
    bench.reload()
    expect(bench.get_by_role("textbox", name="Comment")).to_have_value("pursuit / sure?")
    assert answer(bench, "l") == task
    all_saved(bench)
    expect(bench.get_by_role("textbox")).to_have_count(0)
    assert saved() == [("LYRICS", "pursuit / sure?")]


def test_history_reopens_a_page_by_keyboard(bench, saved):
    first = answer(bench, "p")
    waiting = task_on_screen(bench)
    all_saved(bench)
    bench.keyboard.press("h")
    expect(bench.get_by_role("dialog").get_by_role("button", name="POETRY")).to_be_visible()
    bench.keyboard.press("Tab")
    bench.keyboard.press("Enter")
    expect(bench.get_by_text("Your answer was POETRY")).to_be_visible()
    assert (answer(bench, "y"), task_on_screen(bench)) == (first, waiting)
    all_saved(bench)
    assert saved() == [("POETIC-PLAY", "")]


def test_undo_after_a_reload_restores_the_answer_before_a_change(bench, saved):
    answer(bench, "p")
    all_saved(bench)
    bench.keyboard.press("h")
    bench.get_by_role("dialog").get_by_role("button", name="POETRY").click()
    expect(bench.get_by_text("Your answer was POETRY")).to_be_visible()
    answer(bench, "i")
    all_saved(bench)
    bench.reload()
    answer(bench, "u")
    task_on_screen(bench)
    bench.keyboard.press("c")
    bench.keyboard.type("kept on leaving")
    bench.keyboard.press("Escape")
    answer(bench, "Escape")
    all_saved(bench)
    assert saved() == [("POETRY", "kept on leaving")]


def test_space_does_not_repeat_a_clicked_label(bench, saved):
    bench.get_by_role("button", name="R PROSE").click()
    expect(bench.get_by_text("1 labelled")).to_be_visible()
    task_on_screen(bench)
    bench.keyboard.press("Space")
    answer(bench, "p")
    all_saved(bench)
    assert saved() == [("PROSE", ""), ("POETRY", "")]


def test_a_label_of_ones_own_is_used_at_once_and_gets_a_key(bench, saved):
    bench.keyboard.press("/")
    bench.keyboard.type("sheet music\n")
    expect(bench.get_by_role("button", name="1 SHEET-MUSIC")).to_be_visible()
    answer(bench, "1")
    all_saved(bench)
    assert saved() == [("SHEET-MUSIC", "")] * 2


def test_neighbours_zoom_and_text_never_label_the_wrong_page(bench, saved):
    leaf = int(re.search(r"leaf (\d+)", bench.locator(".caption").inner_text())[1])
    step, arrow = (1, "ArrowRight") if leaf < 40 else (-1, "ArrowLeft")
    bench.keyboard.press("x")
    bench.keyboard.press(arrow)
    expect(bench.locator(".text-panel")).to_contain_text(f"Page {leaf + step}\n")
    bench.keyboard.press("p")
    expect(bench.get_by_text("nothing was saved")).to_be_visible()
    expect(bench.locator(".text-panel")).to_contain_text(f"Page {leaf}\n")
    with bench.expect_response(re.compile("size=full")):
        bench.keyboard.press("z")
    expect(bench.locator(".zoom[data-state=ready]")).to_be_visible()
    answer(bench, "r")  # which the viewer would take for "rotate"
    expect(bench.locator(".zoom")).to_have_count(0)
    all_saved(bench)
    assert saved() == [("PROSE", "")]


def test_work_done_offline_waits_visibly_through_a_reload(bench, saved):
    for key in "ppp":
        answer(bench, key)
    all_saved(bench)
    bench.context.set_offline(True)
    bench.keyboard.press("c")
    bench.keyboard.type("offline\n")
    fourth = answer(bench, "r")
    expect(bench.get_by_role("button", name="1 answer unsent")).to_be_visible()

    fail_saves(bench, "annotations")
    bench.context.set_offline(False)
    bench.reload()
    expect(bench.get_by_role("button", name="1 answer unsent")).to_be_visible()
    assert (task_on_screen(bench) != fourth, len(saved())) == (True, 3)
    allow_saves(bench, "annotations")
    all_saved(bench)
    assert saved() == [("POETRY", "")] * 3 + [("PROSE", "offline")]


def test_a_lost_reply_saves_once(bench, saved):
    sent = []
    bench.on("request", lambda request: request.url.endswith("/annotations/") and sent.append(request))
    lose_next_reply(bench, "annotations")
    answer(bench, "p")
    expect(bench.get_by_text("1 labelled")).to_be_visible()
    all_saved(bench)
    assert (len(sent), saved()) == (2, [("POETRY", "")])


@pytest.mark.parametrize(("choice", "label"), [("Keep the saved", "POETRY"), ("Save the unsent", "PROSE")])
def test_a_stale_tab_shows_both_versions(bench, saved, choice, label):
    stale = bench.context.new_page()
    stale.goto(bench.url)
    task_on_screen(stale)
    answer(bench, "p")
    all_saved(bench)
    answer(stale, "r")
    stale.get_by_role("button", name="1 answer not saved").click()
    expect(stale.get_by_role("dialog")).to_contain_text(re.compile("Saved: POETRY.*Unsent: PROSE"))
    assert saved() == [("POETRY", "")]
    stale.get_by_role("button", name=choice).click()
    all_saved(stale)
    assert saved() == [(label, "")]


def test_an_answer_outlasts_its_session(bench, saved):
    bench.context.clear_cookies()
    bench.keyboard.press("p")
    bench.get_by_label("Username").fill("admin")
    bench.get_by_label("Password").fill(PASSWORD)
    bench.keyboard.press("Enter")
    expect(bench.get_by_text("1 labelled")).to_be_visible()
    assert saved() == [("POETRY", "")]


def test_a_page_whose_picture_fails_can_be_labelled_from_its_text(bench, saved):
    bench.route("**/image.jpg*", lambda route: route.abort())
    bench.reload()
    expect(bench.get_by_role("alert")).to_contain_text("its text alone")
    answer(bench, "p")
    all_saved(bench)
    assert saved() == [("POETRY", "")]


def test_the_admin_is_told_that_no_worker_runs(bench):
    bench.locator("a.back-link").click()
    expect(bench.get_by_text("No worker is choosing pages")).to_be_visible()
    expect(bench.get_by_text("fell back to random")).to_be_visible()


def test_guidelines_can_be_read_with_the_connection_down(site, project, new_window):
    site.person.post(f"{project}guidelines/", base_version=0, text="Hymns count.", rules=[])
    site.person.post(f"{project}guidelines/seen/", version=1)
    window = new_window(site.person, site)
    with window.expect_request_finished(lambda request: request.url.endswith("/guidelines/")):
        window.goto(f"{site.url}/{project}label")
    task_on_screen(window)
    window.context.set_offline(True)
    window.keyboard.press(";")
    expect(window.get_by_text("Hymns count.")).to_be_visible()


def test_the_end_of_a_batch_is_announced(site, project, new_window):
    (member,) = site.person.get(f"{project}members/")
    site.person.post(f"{project}batches/", name="One", source="mix", pages=1, overlap_share=0, people=[member["id"]])
    window = new_window(site.person, site)
    window.goto(f"{site.url}/{project}label")
    answer(window, "p")
    expect(window.get_by_text("Your batch has no more pages")).to_be_visible()
