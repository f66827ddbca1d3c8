"""A long run of the test that injects faults: python -m benchmarks.faults embedded|hosted [LABELS]"""

import json
import sys
import tempfile

from tests.support.faults import FaultRun

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        labels = int(sys.argv[2]) if sys.argv[2:] else 10_000
        counts = FaultRun(folder, labels, hosted=sys.argv[1] == "hosted", rounds=2).run()
    print(json.dumps(dict(sorted(counts.items())), indent=1))
    sys.exit(any(count for name, count in counts.items() if name.startswith("wrong")))
