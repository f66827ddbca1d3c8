import pytest

from corpus.models import Page
from tests.support.hipe import TWO_DOCUMENTS
from tests.support.team import SpanTeam, import_answers


@pytest.fixture
def team(admin):
    return SpanTeam(admin, collections=[])


def test_hipe_and_bmes_files_come_in_and_a_short_slip_is_refused(team):
    contents = {
        "courier.tsv": TWO_DOCUMENTS,
        "names.bmes": "王 B-NAME\n小 M-NAME\n明 E-NAME\n来 O\n",
        "slip.conll": "Tom\tB-PER\nHale\tI-PET\nleft\tO\n",
    }
    for dry_run in (True, False):
        report = import_answers(team, contents, dry_run=dry_run)
        added = "to add" if dry_run else "added"
        assert report["job"]["message"] == f"Texts {added}: 3; answers {added}: 3; files refused: 1"
        assert report["failed"][0]["cause"].startswith("line 2: 'I-PET' looks like a slip")
        assert "Columns left out: 1 (MISC)" in " ".join(report["notes"])
        assert Page.objects.exists() != dry_run
    assert {page.text for page in Page.objects.all()} == {"Dr.\nLyme won #4", 'Paris agreed"', "王 小 明 来"}
    assert len(team.marked()["imported"]) == 7
