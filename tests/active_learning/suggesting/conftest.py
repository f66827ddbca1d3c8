import pytest

from tests.support.ml_backend import MockBackend
from tests.support.suggesting import name_server
from tests.support.team import SpanTeam


@pytest.fixture
def team(admin):
    return SpanTeam(admin, [f"Leaf {number}: Helen of Troy met Paris." for number in range(1, 7)])


@pytest.fixture
def backend(settings):
    with MockBackend() as mock:
        name_server(settings, mock)
        yield mock
