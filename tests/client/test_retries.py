"""The client behind a proxy that fails, and where its token goes."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from types import SimpleNamespace

import pytest

from annotations.models import Project
from corpus.models import Book
from jobs.models import Job
from scansion_client import OutcomeUnknown, Refused, ScansionError, Site, Unavailable, connection
from tests.support import files
from tests.support.flaky_proxy import CUT_REPLY, LOSE_REPLY, FlakyProxy
from tests.support.team import add_book, run_jobs

BUSY = (503, {}, b'{"detail": "The database is busy."}')


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    slept = []
    monkeypatch.setattr(connection, "time", SimpleNamespace(sleep=slept.append))
    return slept


@pytest.fixture
def proxy(served_port):
    with FlakyProxy(served_port) as flaky:
        yield flaky


@pytest.fixture
def site(connect, admin, proxy):
    return connect(admin, proxy.url, retries=3)


def test_a_read_is_tried_again_until_it_is_whole(site, proxy, pauses):
    add_book("odes", ["One", "Two", "Three"])
    proxy.spoil("GET", "pages.jsonl", BUSY, LOSE_REPLY, CUT_REPLY)
    assert list(site.collection("Books").pages()["text"]) == ["One", "Two", "Three"]
    assert pauses == [0.5, 1, 2]


def test_it_gives_up_with_the_sites_own_sentence(site, proxy):
    proxy.spoil("GET", "projects/", *[BUSY] * 4)
    with pytest.raises(Unavailable, match=r"^The database is busy\.$"):
        site.projects()
    assert proxy.count("GET", "projects/") == 4


def test_retry_after_is_honoured_in_seconds_and_as_a_date(site, proxy, pauses):
    later = format_datetime(datetime.now(UTC) + timedelta(minutes=5), usegmt=True)
    proxy.spoil("GET", "projects/", *[(503, {"Retry-After": when}, b"<html>") for when in ("45", later, "soon")])
    assert site.projects().empty
    assert pauses == [45, pytest.approx(300, abs=100), 2]

    proxy.spoil("GET", "projects/", (429, {"Retry-After": "3600"}, b""))
    with pytest.raises(Unavailable, match=r"replied 429 Too Many Requests\. The site asks you to wait 60 minutes"):
        site.projects()


@pytest.mark.parametrize(("fault", "made"), [(LOSE_REPLY, 1), (BUSY, 0), ((504, {"Retry-After": "1"}, b""), 0)])
def test_a_change_that_may_have_been_made_is_never_sent_again(site, proxy, fault, made):
    proxy.spoil("POST", "projects/", fault)
    with pytest.raises(OutcomeUnknown, match="may have been made"):
        site.create_project("Odes", "spans")
    assert proxy.count("POST", "projects/") == 1
    assert Project.objects.count() == made


def test_a_change_that_cannot_have_been_made_is_sent_again(connect, admin, served_port, pauses):
    with FlakyProxy(served_port) as proxy:
        site = connect(admin, proxy.url, retries=2)
        proxy.spoil("POST", "projects/", (429, {"Retry-After": "7"}, b""))
        assert site.create_project("Odes", "spans").name == "Odes"
    with pytest.raises(Unavailable, match="Nothing answers at"):
        site.create_project("Hymns", "spans")
    assert pauses == [7, 0.5, 1]


def test_a_file_is_sent_again_from_its_start_and_imported_once(site, proxy, tmp_path):
    (tmp_path / "odes.txt").write_text(files.prose(1))
    proxy.spoil("POST", "collections/", LOSE_REPLY)
    proxy.spoil("PUT", "uploads/", BUSY, LOSE_REPLY)
    job = site.create_collection("Books").add_books(tmp_path / "odes.txt", wait=False)
    run_jobs()
    assert job.wait().message == "1 added"
    assert proxy.count("PUT", "uploads/") == 3
    assert Job.objects.filter(kind="import_books").count() == 1
    assert Book.objects.get().pages.get().text.split() == files.prose(1).split()


def test_a_refusal_is_not_tried_again(site, proxy):
    with pytest.raises(Refused, match='Did you mean "overlap_share"') as caught:
        site.create_project("Odes", "spans", overlap_shar=1)
    assert caught.value.status == 400
    assert proxy.count("POST", "projects/") == 1


def test_a_sign_in_page_in_front_of_the_site_is_not_taken_for_data(site, proxy):
    proxy.spoil("GET", "projects/", (200, {}, b"<html>Sign in</html>"))
    with pytest.raises(ScansionError, match="not JSON"):
        site.projects()


def test_the_token_goes_to_no_other_host(site, proxy, served_port, monkeypatch):
    token = proxy.requests[0][2].removeprefix("Token ")
    with FlakyProxy(served_port) as other:
        proxy.spoil("GET", "projects/", (307, {"Location": f"{other.url}/api/projects/"}, b""))
        with pytest.raises(Refused, match=f"redirects to {other.url}"):
            site.projects()
        with pytest.raises(Refused):
            site.get(f"{other.url}/api/projects/")

        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", other.url)
        monkeypatch.setenv("SCANSION_SITE", f"{proxy.url}/")
        monkeypatch.setenv("SCANSION_TOKEN", f"{token}\n")
        assert Site().username == "admin"
        with pytest.raises(ValueError, match="used only for the site in SCANSION_SITE"):
            Site(other.url)
        assert other.requests == []


def test_the_token_is_in_no_repr_and_no_error(site, proxy):
    token = proxy.requests[0][2].removeprefix("Token ")
    shown = [site, site.create_project("Odes", "spans"), site.create_collection("Books")]
    shown += [vars(each) for each in (*shown, site._connection)]
    for arguments in ((token, proxy.url), (proxy.url, f"{token}\nx"), (proxy.url, f"{token}x")):
        with pytest.raises((ValueError, Refused)) as caught:
            Site(*arguments)
        shown.append(caught.value)
    assert token not in repr(shown)
