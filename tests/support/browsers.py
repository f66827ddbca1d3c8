"""Starting the browsers that are installed on this machine."""

import os
from contextlib import closing, contextmanager

from playwright.sync_api import sync_playwright

# Playwright and Firefox turn off updates and telemetry. With no look-ups of names, whatever they miss reaches nobody.
_FIREFOX_PREFERENCES = {"network.dns.disabled": True}
# Without this, Firefox ignores the preference that stops it from fetching its remote settings.
_FIREFOX_VARIABLES = {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}


@contextmanager
def chromium(path):
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=path)) as browser:
        yield browser


@contextmanager
def firefox(path):
    with sync_playwright() as playwright:
        # This channel drives an ordinary Firefox, over WebDriver BiDi. The default one needs Playwright's own build.
        browser = playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=path,
            firefox_user_prefs=_FIREFOX_PREFERENCES,
            env=os.environ | _FIREFOX_VARIABLES,
        )
        with closing(browser):
            yield browser
