"""Starting the browsers that are installed on this machine."""

import os
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from playwright.sync_api import sync_playwright

_DRIVER_VARIABLES = {"NODE_OPTIONS": f'--require "{Path(__file__).with_name("skip_color_scheme.cjs")}"'}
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
    with ExitStack() as stack:
        with patch.dict(os.environ, _DRIVER_VARIABLES):
            playwright = stack.enter_context(sync_playwright())
        # This channel drives an ordinary Firefox, over WebDriver BiDi. The default one needs Playwright's own build.
        browser = playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=path,
            firefox_user_prefs=_FIREFOX_PREFERENCES,
            env=os.environ | _FIREFOX_VARIABLES,
        )
        yield stack.enter_context(closing(browser))
