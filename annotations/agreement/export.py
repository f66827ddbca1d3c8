"""The agreement report as a file."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from annotations.agreement.report import agreement_report
from annotations.core.snapshot import Snapshot

FORMAT_VERSION = 1


def agreement_json(snapshot: Snapshot) -> Iterator[bytes]:
    about = {"format_version": FORMAT_VERSION, "project": snapshot.project.name, "seed": snapshot.project.seed}
    yield json.dumps(about | asdict(agreement_report(snapshot)), indent=2).encode() + b"\n"
