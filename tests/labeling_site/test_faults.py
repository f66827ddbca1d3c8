import warnings

from tests.support.faults import FaultRun
from tests.support.services import HOSTED


def test_nothing_is_lost_or_doubled_while_things_break(tmp_path):
    counts = FaultRun(tmp_path, labels=300, hosted=HOSTED).run()
    assert {name: count for name, count in counts.items() if name.startswith("wrong") and count} == {}
    assert all(
        counts[name] for name in ("workers killed", "web processes killed", "replies dropped", "requests repeated")
    )
    if "full disks" not in counts:
        warnings.warn("NOT TESTED: a full disk, since no file system could be mounted", stacklevel=1)
