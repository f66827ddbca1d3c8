"""What a person does in the browser."""

from playwright.sync_api import expect

from tests.support.site import PASSWORD


def create_account(window, link, name):
    window.goto(link)
    window.get_by_label("Username").fill(name)
    window.get_by_label("Password").fill(PASSWORD)
    window.keyboard.press("Enter")
    expect(window.get_by_role("heading", name="My work")).to_be_visible()


def open_tab(window, group, name=None):
    """Go to a tab of the project that is on screen, by way of its group."""
    navigation = window.get_by_role("navigation", name="Project")
    navigation.get_by_role("link", name=group, exact=True).click()
    if name:
        navigation.get_by_role("link", name=name, exact=True).click()


def task_on_screen(window):
    return int(window.locator("[data-ready=true]").get_attribute("data-task"))


def answer(window, key):
    """Press a key, and wait for the page to go. Returns the task that it answered."""
    task = task_on_screen(window)
    window.keyboard.press(key)
    expect(window.locator(f"[data-task='{task}']")).to_have_count(0)
    return task


def all_saved(window):
    expect(window.get_by_text("All saved")).to_be_visible()
