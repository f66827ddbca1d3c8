import pytest

from tests.support.linking import LinkTeam


@pytest.fixture
def team(admin):
    return LinkTeam(admin)
