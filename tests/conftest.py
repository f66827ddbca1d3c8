import os
import re
import shutil
import signal
from pathlib import Path

import pytest
from django.conf import settings as django_settings
from hypothesis import settings as hypothesis_settings

from api_base.commands import prepare_data_folder
from tests.support.archive import Archive
from tests.support.iiif import Library
from tests.support.services import HOSTED
from tests.support.site import migrated_database
from tests.support.team import Member
from tests.support.world import World, empty_the_site

hypothesis_settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

# A shell starts background jobs with Ctrl-C ignored, which the commands that tests interrupt would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

# They open a browser or train models.
_SLOW = r"/browser/|/active_learning/test_(tagger|finder|audits|loop)\.py|/entities/|test_serve\.py"


def required_program(*names):
    """Its path. Without it a test is skipped, except in CI, where that would hide a gap."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"NOT TESTED: {names[-1]} is not installed")


@pytest.fixture
def tesseract():
    required_program("tesseract")


@pytest.fixture(scope="session")
def chromium_path():
    return required_program(os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome", "chromium")


@pytest.fixture(scope="session")
def firefox_path():
    return required_program(os.environ.get("FIREFOX", "firefox"), "firefox-esr", "firefox")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared/data"
    if os.environ.get("SKIP_REAL_DATA"):
        pytest.skip("SKIP_REAL_DATA is set")
    if not folder.is_dir():
        pytest.skip("the real books in ../shared/data are absent")
    return folder


def pytest_collection_modifyitems(config, items):
    """What touches no database, broker or storage would only do the same on the hosted stack."""

    def runs_here(item):
        if only := item.get_closest_marker("stack"):
            return (only.args[0] == "hosted") == HOSTED
        return not HOSTED or "database" in item.fixturenames or bool(vars(item.module).keys() & {"Site", "FaultRun"})

    def is_slow(item):
        return re.search(_SLOW, item.nodeid) is not None

    config.hook.pytest_deselected(items=[item for item in items if not runs_here(item)])
    items[:] = sorted(filter(runs_here, items), key=is_slow, reverse=True)  # so that the processes end together


@pytest.fixture(scope="session")
def django_db_setup(django_db_blocker):
    """The database of tests/settings.py is a scratch one already."""
    if not HOSTED:
        shutil.copy(migrated_database(False), django_settings.DATA_DIR)
    with django_db_blocker.unblock():
        prepare_data_folder()


@pytest.fixture
def database(django_db_setup, django_db_blocker):
    """Transactions really commit here, so signals and jobs behave as they do on a site."""
    with django_db_blocker.unblock():
        yield
        empty_the_site()


@pytest.fixture
def world(database):
    return World.load()


@pytest.fixture
def admin(database):
    return Member("admin", is_superuser=True)


@pytest.fixture
def archive(settings):
    with Archive() as mock:
        settings.ARCHIVE_URL = mock.url
        yield mock


@pytest.fixture
def iiif_library(settings):
    with Library() as mock:
        settings.IIIF_HOSTS = [mock.host]
        yield mock
    for folder in ("iiif-hosts", "iiif-imports"):  # a later mock may get the same port
        shutil.rmtree(settings.CACHE_DIR / folder, ignore_errors=True)
