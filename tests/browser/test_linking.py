"""Two people mark and link names by keyboard, and an admin settles the link that they dispute."""

import pytest
from playwright.sync_api import expect

from tests.support import files
from tests.support.screens import all_saved, answer, task_on_screen
from tests.support.site import Site

TEXT = "📖 Helen loved Paris and Helen left"


@pytest.fixture(scope="module")
def site(tmp_path_factory, chromium_path):
    folder = tmp_path_factory.mktemp("site")
    with Site(folder).start(workers=False) as running:
        running.command("import_books", files.write(folder / "books", {"a.txt": TEXT}), "--collection", "Books")
        running.person = running.admin()
        yield running


def press(window, keys):
    for key in keys.split():
        window.keyboard.press(key)


def captions(window):
    return window.locator(".underline bdi")


def test_two_people_link_names_and_an_admin_settles_their_dispute(site, new_window):
    admin = site.person
    made = admin.post(
        "projects/", name="Names", collections=[1], template="poetry-entities", overlap_share=1, links_spans=True
    )
    path = f"projects/{made['id']}/"
    admin.post(path + "attributes/", name="role", type="choice", choices=["addressee", "speaker"])
    admin.post(path + "relation-labels/", name="loves")
    helen = admin.post(path + "authority/", name="Helen of Troy", type="PER", note="queen of Sparta", shared=True)

    def begin(name):
        """Marks both Helens, and links them to the best guess. Paris is marked, and is in the search."""
        person = site.join(admin.post(path + "invitations/", role="annotator")["link"], name)
        window = new_window(person, site)
        window.goto(f"{site.url}/{path}label")
        task_on_screen(window)
        press(window, "ArrowRight p - Enter")
        expect(captions(window)).to_have_text(["Helen of Troy"])
        press(window, "_")
        expect(window.get_by_role("button", name="Link 1 mention")).to_be_focused()
        press(window, "Enter")
        expect(captions(window)).to_have_count(2)
        press(window, ": s Enter ArrowRight ArrowRight p -")
        expect(window.get_by_role("option", selected=True)).to_contain_text("New entity “Paris”")
        return window

    def finish(window, name_ends, note):
        window.keyboard.type(f"\n{name_ends}")
        press(window, "Tab")
        window.keyboard.type(f"{note}\n")
        expect(captions(window).nth(1)).to_have_text(f"Paris{name_ends}")
        press(window, "k > Enter")
        all_saved(window)
        window.reload()
        expect(captions(window)).to_have_text(["Helen of Troy ◆ →", f"Paris{name_ends}", "Helen of Troy"])
        answer(window, "Enter")
        all_saved(window)

    finish(begin("ann"), " of Troy", "son of Priam")
    window = begin("ben")
    expect(window.get_by_role("dialog")).not_to_contain_text("Priam")
    finish(window, " the Count", "suitor of Juliet")

    window = new_window(admin, site)
    window.goto(f"{site.url}/{path}adjudication")
    window.get_by_role("button", name="Link 1").click()
    window.get_by_role("link", name="Start deciding").click()
    expect(window.get_by_role("heading", name="Link 1 of 1")).to_be_visible()
    expect(window.get_by_role("button", name="1 ann")).to_contain_text("Paris of Troy son of Priam")
    expect(window.get_by_role("button", name="2 ben")).to_contain_text("Paris the Count suitor of Juliet")
    item = window.locator("[data-case]").get_attribute("data-case")
    press(window, "1 Enter")
    expect(window.get_by_text("Nothing waits for a decision")).to_be_visible()

    (paris,) = admin.get(path + "authority/?q=Paris+Troy")["entities"]
    spans = admin.get(f"{path}cases/{item}/")["gold"]["spans"]
    assert [(TEXT[span["start"] : span["end"]], span["link"], span["attributes"]) for span in spans] == [
        ("Helen", helen["link"], {"role": "speaker"}),
        ("Paris", paris["link"], {}),
        ("Helen", helen["link"], {}),
    ]
    assert spans[0]["relations"] == [{"label": "loves", "to": {"start": 14, "end": 19, "label": spans[1]["label"]}}]
