"""A project's groups of tabs, its next step, and the API reference."""

import pytest
from playwright.sync_api import expect

from tests.support.screens import all_saved, answer, open_tab
from tests.support.site import Site

# Every address that a project's tabs have had, with the group and the tab that it opens.
ADDRESSES = {
    "genres": {
        "": ["Overview"],
        "guidelines": ["Set up", "Guidelines"],
        "people": ["Set up", "People"],
        "settings": ["Set up", "Settings"],
        "import": ["Set up", "Import"],
        "batches": ["Label", "Batches"],
        "answers": ["Label", "Answers"],
        "model": ["Label", "Model"],
        "agreement": ["Review", "Agreement"],
        "adjudication": ["Review", "Adjudication"],
        "estimates": ["Review", "Estimates"],
        "releases": ["Publish", "Releases"],
        "export": ["Publish", "Export"],
        "activity": ["Activity"],
    },
    "poetry-entities": {"model": ["Label", "Models"], "names": ["Publish", "Names"]},
    "relevance": {"queries": ["Set up", "Queries"], "leaderboard": ["Review", "Leaderboard"]},
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("navigation")) as site:
        site.start_lightly()
        site.person = site.admin()
        site.collections = site.person.post("sample/")["collections"]
        yield site


def new_project(site, name, template="genres"):
    project = site.person.post("projects/", name=name, template=template, collections=site.collections)
    return f"projects/{project['id']}"


def join(site, project, name, role):
    return site.join(site.person.post(f"{project}/invitations/", role=role)["link"], name)


@pytest.mark.parametrize("template", ADDRESSES)
def test_old_addresses_lead_to_their_tabs(site, new_window, template):
    project = new_project(site, template, template)
    window = new_window(site.person, site)
    for path, marked in ADDRESSES[template].items():
        window.goto(f"{site.url}/{project}/{path}")
        expect(window.get_by_role("navigation", name="Project").locator("[aria-current]")).to_have_text(marked)


def test_the_keyboard_reaches_a_tab_and_back_returns(site, new_window):
    project = new_project(site, "By keyboard")
    window = new_window(site.person, site)
    window.goto(f"{site.url}/{project}")
    window.get_by_role("link", name="Publish", exact=True).focus()
    window.keyboard.press("Enter")
    expect(window.get_by_text("No releases yet")).to_be_visible()
    for key in ("Tab", "Tab", "Tab", "Enter"):  # past Activity and Releases
        window.keyboard.press(key)
    expect(window).to_have_url(f"{site.url}/{project}/export")
    window.go_back()
    expect(window.get_by_text("No releases yet")).to_be_visible()


def test_each_role_sees_only_its_tabs(site, new_window):
    project = new_project(site, "Roles")
    researcher = new_window(join(site, project, "rita", "researcher"), site)
    researcher.goto(f"{site.url}/{project}/guidelines")
    links = researcher.get_by_role("navigation", name="Project").get_by_role("link")
    expect(links).to_have_text(["Overview", "Set up", "Label", "Review", "Publish", "Guidelines"])

    annotator = new_window(join(site, project, "anna", "annotator"), site)
    annotator.goto(f"{site.url}/{project}/agreement")
    annotator.get_by_role("link", name="Read the guidelines").click()
    expect(annotator.get_by_text("No guidelines yet")).to_be_visible()
    expect(annotator.get_by_role("navigation", name="Project")).to_have_count(0)


def test_the_next_step_follows_the_project_until_its_first_release(site, new_window):
    project = new_project(site, "Steps")
    window = new_window(site.person, site)
    window.goto(f"{site.url}/{project}")
    card = window.get_by_role("region", name="Next step")
    expect(card).to_contain_text("Next: write guidelines")
    card.get_by_role("button", name="Not needed").dblclick()
    window.reload()
    card.get_by_role("link", name="Make an invitation").click()
    window.get_by_role("button", name="Make a link").click()
    expect(window.get_by_label("Link for one person")).to_be_visible()

    open_tab(window, "Overview")
    card.get_by_role("link", name="Give the first answer").click()
    answer(window, "p")
    all_saved(window)
    window.go_back()
    expect(card).to_contain_text("Next: release")

    release = site.person.post(f"{project}/releases/", name="v1", singles=True, unfinished=True)
    assert site.person.wait_for_job(release["job"]["id"])["state"] == "done"
    window.reload(wait_until="networkidle")
    expect(window.get_by_text("Pages labelled")).to_be_visible()
    expect(card).to_have_count(0)


def test_a_route_is_found_and_opened_in_the_api_reference(site, new_window):
    window = new_window(site.person, site)
    window.goto(f"{site.url}/reference")
    window.get_by_label("Find a route").fill("post /annotations/")
    route = window.locator(".opblock")
    expect(route).to_have_count(1)
    route.get_by_role("button").first.click()
    expect(route).to_contain_text("active_ms")
    expect(window.get_by_role("button", name="Try it out")).to_have_count(0)
