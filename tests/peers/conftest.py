"""What we write, read by the tools themselves. `make test-peers` installs them, and names their folder in PEERS."""

import os
from pathlib import Path

import pytest

collect_ignore_glob = [] if os.environ.get("PEERS") else ["test_*.py"]


@pytest.fixture(scope="session")
def peers():
    return Path(os.environ["PEERS"])
