"""What a container needs of the site, as far as that can be told without running one."""

from pathlib import Path

import pytest
import requests
import yaml

from labeling_site.addresses import host_in_links
from tests.support.services import wait_until
from tests.support.site import Site


def test_the_image_is_built_once_and_never_pulled():
    services = yaml.safe_load((Path(__file__).parents[2] / "compose.yaml").read_text())["services"]
    ours = {name: service for name, service in services.items() if service["image"] == "scansion"}
    assert [name for name, service in ours.items() if "build" in service] == ["web"]
    assert [service["pull_policy"] for service in ours.values()] == ["never"] * 5


@pytest.mark.parametrize("listening_on", ["0.0.0.0", "::", "[::]", "*", "::1", "localhost"])
def test_the_first_link_names_a_host_that_the_site_answers_to(settings, listening_on):
    assert host_in_links(listening_on) in settings.ALLOWED_HOSTS


def test_the_site_answers_at_the_address_that_it_was_told_to_listen_on(tmp_path):
    with Site(tmp_path) as site:
        site.spawn("serve", "--no-workers", "--host", "127.0.0.2", "--port", site.port)
        wait_until(lambda: "/join/" in site.log.read_text(), "the first link is printed")
        link = next(word for word in site.log.read_text().split() if "/join/" in word)
        assert requests.get(link.replace("/join/", "/api/join/") + "/", timeout=60).status_code == 200
