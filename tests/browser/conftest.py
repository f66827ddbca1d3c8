import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(chromium_path):
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=chromium_path)
        yield chromium
        chromium.close()


@pytest.fixture
def new_window(browser):
    """Opens windows that share nothing. A script error, or a breach of the content policy, fails the test."""
    contexts, errors = [], []

    def open_window(person=None, site=None, **options):
        contexts.append(context := browser.new_context(viewport={"width": 1366, "height": 768}, **options))
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", lambda said: "Content Security Policy" in said.text and errors.append(said.text))
        if person:
            context.add_cookies([{"name": k, "value": v, "url": site.url} for k, v in person.cookies.items()])
        return context.new_page()

    yield open_window
    for context in contexts:
        context.close()
    assert errors == []
