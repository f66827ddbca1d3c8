import hashlib
import io
import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support import files
from tests.support.novels import TABLE, TYPOS
from tests.support.screens import all_saved, answer, create_account, open_tab, task_on_screen
from tests.support.site import Site


@pytest.fixture(scope="module")
def site(tmp_path_factory, chromium_path):
    folder = tmp_path_factory.mktemp("site")
    with Site(folder).start_lightly() as running:
        books = {f"{name}_djvu.xml": files.djvu(*map(files.prose, range(3))) for name in "xyz"}
        running.command("import_books", files.write(folder / "books", books), "--collection", "Books")
        running.person = running.admin()
        yield running


def click(window, name, role="button"):
    window.get_by_role(role, name=name).first.click()


def press(window, keys):
    for key in keys.split():
        window.keyboard.press(key)


def decide(window, keys):
    page = window.locator("[data-case]").get_attribute("data-case")
    press(window, keys)
    expect(window.locator(f"[data-case='{page}']")).to_have_count(0)


def cite(window, words):
    expect(window.locator("[data-case]")).to_be_visible()
    press(window, "c")
    window.get_by_label("Find a rule").fill(words)
    press(window, "Enter")
    expect(window.get_by_role("dialog")).to_have_count(0)


def download(window, release):
    with window.expect_download() as started:
        window.get_by_role("region", name=release).get_by_role("link", name="Download").click()
    return started.value.path().read_bytes()


def start_batch(admin):
    click(admin, "Show the plan")
    click(admin, "Start the batch")
    expect(admin.get_by_role("region", name="The whole project")).to_be_visible()


def join(site, new_window, path, name):
    window = new_window()
    create_account(window, site.person.post(path + "invitations/", role="annotator")["link"], name)
    return window


def start_labelling(window, rule):
    click(window, "labelling", "link")
    expect(window.get_by_role("dialog", name="Guidelines")).to_contain_text(rule)
    press(window, "Escape")
    expect(window.get_by_role("dialog")).to_have_count(0)


def import_files(site, admin, name, paths, template, mapping=""):
    made = site.person.post("projects/", name=name, collections=[], template=template)
    admin.goto(f"{site.url}/projects/{made['id']}/import")
    admin.locator("input[type=file]").first.set_input_files(paths)
    admin.get_by_label("Rename tags").fill(mapping)
    admin.get_by_label("People, or the files have no answers").check()
    admin.get_by_role("button", name="Preview").click()
    admin.get_by_role("button", name="Import", exact=True).click()
    expect(admin.get_by_text("answers added")).to_be_visible()
    return f"projects/{made['id']}/"


def test_three_people_go_from_a_batch_to_a_release_that_never_changes(site, new_window):
    path = f"projects/{site.person.post('projects/', name='Pages', collections=[1], seed=1)['id']}/"
    admin = new_window(site.person, site)
    admin.goto(f"{site.url}/{path}guidelines")
    click(admin, "Write the guidelines")
    click(admin, "Add a rule")
    admin.get_by_label("Rule", exact=True).fill("A couplet is enough")
    admin.reload()
    click(admin, "Publish version 1")
    expect(admin.get_by_role("button", name="Version 1").first).to_have_attribute("aria-current", "true")

    people = {name: join(site, new_window, path, name) for name in ("first", "second", "third")}
    open_tab(admin, "Label", "Batches")
    admin.get_by_label("only the pages of their batches").check()
    click(admin, "New batch")
    for field, value in {"How many pages": "4", "Overlap": "100", "People for each": "3"}.items():
        admin.get_by_label(field).fill(value)
    expect(admin.get_by_label("third")).to_be_checked()
    start_batch(admin)

    for window, keys in zip(people.values(), ("pprp", "prbp", "prir"), strict=True):
        start_labelling(window, "A couplet is enough")
        for key in keys:
            answer(window, key)
        expect(window.get_by_text("You have done all your pages")).to_be_visible()
    admin.reload()
    expect(admin.get_by_role("region", name="Batch 1")).to_contain_text("12 of 12 answers")

    open_tab(admin, "Review", "Agreement")
    expect(admin.get_by_role("row", name="Observed agreement")).to_contain_text("0.417")
    click(admin, "POETRY and PROSE: 4")
    admin.get_by_role("dialog").get_by_role("link").last.click()
    click(admin, "Send back")
    admin.get_by_label("third").check()
    admin.get_by_label("Comment").fill("See the couplet")
    click(admin, "Send it back")
    expect(people["third"].get_by_text("See the couplet")).to_be_visible()
    answer(people["third"], "p")
    all_saved(people["third"])

    admin.goto(f"{site.url}/{path}adjudication")
    click(admin, "Settle 1 by majority")
    expect(admin.get_by_text("Settled: 1 page")).to_be_visible()
    expect(admin.get_by_role("button", name="To decide 1")).to_be_visible()
    click(admin, "Start deciding", "link")
    cite(admin, "couplet")
    for key, button in (("h", "Ambiguous"), ("2", "BLANK second")):
        press(admin, key)
        expect(admin.get_by_role("button", name=button)).to_have_attribute("aria-pressed", "true")
    decide(admin, "Enter")
    expect(admin.get_by_text("Nothing waits for a decision")).to_be_visible()
    expect(admin.get_by_role("row", name="A couplet is enough").get_by_role("cell")).to_have_text(["1", "1", "0"])

    open_tab(admin, "Publish", "Releases")
    click(admin, "New release")
    click(admin, "Freeze the release")
    first = download(admin, "v1")
    expect(admin.get_by_text(hashlib.sha256(first).hexdigest())).to_be_visible()
    bundle = zipfile.ZipFile(io.BytesIO(first))
    gold = [
        json.loads(row) for n in bundle.namelist() if n.startswith("gold/") and "json" in n for row in bundle.open(n)
    ]
    assert sorted((row["label"], row["method"]) for row in gold) == [
        ("BLANK", "adjudicated"),
        ("POETRY", "agreed"),
        ("POETRY", "reconciled"),
        ("PROSE", "majority"),
    ]
    assert json.loads(bundle.read("agreement.json"))["overall"]["scores"]["observed"]["value"] == pytest.approx(5 / 12)

    press(people["first"], "h")
    people["first"].get_by_role("dialog").get_by_role("button", name="PROSE").click()
    answer(people["first"], "p")
    all_saved(people["first"])
    open_tab(admin, "Review", "Adjudication")
    click(admin, "stale", "link")
    decide(admin, "p Enter")
    open_tab(admin, "Publish", "Releases")
    click(admin, "New release")
    click(admin, "Freeze the release")
    click(admin, "Show the differences")
    expect(admin.get_by_role("region", name="Comparison").get_by_role("row", name="changed")).to_contain_text(
        "BLANKPOETRY"
    )
    assert download(admin, "v1") == first != download(admin, "v2")
    assert "ERROR" not in site.log.read_text()


def test_spans_are_adjudicated_by_key_and_then_teach_a_newcomer(site, new_window, tmp_path):
    tags = {"ode_1.conll": "B-PER I-PER O B-LOC O B-PER", "ode_2.conll": "O B-PER O O O B-PER"}
    words = ["Old", "Keats", "saw", "Rome", "with", "Ann"]
    texts = {name: "\n".join(map("\t".join, zip(words, row.split(), strict=True))) for name, row in tags.items()}
    admin = new_window(site.person, site)
    path = import_files(site, admin, "Spans", sorted(files.write(tmp_path, texts).iterdir()), "poetry-entities")
    site.person.post(path + "guidelines/", base_version=0, rules=[{"kind": "ignore", "text": "Leave out epithets"}])

    admin.goto(f"{site.url}/{path}adjudication")
    click(admin, "1 missed 1 boundary", "link")
    cite(admin, "1")
    press(admin, "2 Enter")
    expect(admin.get_by_text("Decide every dispute first")).to_be_visible()
    admin.reload()
    expect(admin.get_by_role("heading", name="Missed 2 of 2")).to_be_visible()
    decide(admin, "1 = Enter")

    open_tab(admin, "Label", "Batches")
    click(admin, "New batch")
    click(admin, "Practice")
    start_batch(admin)
    window = join(site, new_window, path, "newcomer")
    start_labelling(window, "Leave out epithets")
    task_on_screen(window)
    press(window, "Shift+ArrowRight p")
    answer(window, "Enter")
    lesson = window.get_by_label("The right answer")
    expect(lesson.get_by_role("button").filter(has=window.locator("q"))).to_have_text(
        ["Keats PER", "Rome LOC", "Ann PER", "Old Keats PER"]
    )
    expect(lesson).to_contain_text("Leave out epithets")
    press(window, "Enter")
    click(window, "Practise again")
    task_on_screen(window)
    press(window, "ArrowRight p ArrowRight ArrowRight l ArrowRight ArrowRight p")
    answer(window, "Enter")
    expect(lesson.get_by_text("Right", exact=True)).to_be_visible()
    expect(lesson).to_contain_text("You scored 100%, and may go on")
    press(window, "Enter")
    expect(window.get_by_text("0 labelled")).to_be_visible()

    open_tab(admin, "Set up", "People")
    admin.once("dialog", lambda dialog: dialog.accept())
    admin.get_by_role("button", name="Withdraw answers").first.click()
    expect(admin.get_by_role("row", name="(withdrawn)")).to_contain_text("removed")


def test_the_novels_give_the_thesiss_table(site, new_window, shared_data):
    admin = new_window(site.person, site)
    typos = "\n".join(map("=".join, TYPOS.items()))
    import_files(
        site, admin, "Novels", sorted(shared_data.glob("novels/annotators/*_[12].tsv")), "novel-characters", typos
    )
    open_tab(admin, "Review", "Agreement")
    click(admin, "Book")

    def kappas():
        expect(admin.locator(".report[aria-busy=false]")).to_be_visible()
        shown = {novel: admin.get_by_role("row", name=novel).locator(".estimate").first.inner_text() for novel in TABLE}
        return [round(float(figure[:5]), 2) for figure in shown.values()]

    with admin.expect_response("**/agreement/?*merge=true*"):
        admin.get_by_label("Treat them as one").check()
    merged = kappas()
    with admin.expect_response("**/agreement/?labels=PERSON*"):
        admin.get_by_role("group", name="Labels").get_by_role("button", name="PERX").click()
    assert list(zip(kappas(), merged, strict=True)) == list(TABLE.values())
