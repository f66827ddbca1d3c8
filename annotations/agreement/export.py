"""The agreement report as a file."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from annotations.agreement.report import AgreementReport, agreement_report
from annotations.core.snapshot import Snapshot

FORMAT_VERSION = 1


def report_fields(report: AgreementReport) -> dict[str, Any]:
    """The file of a project with no links, attributes or relations has no key for them."""
    fields = asdict(report)
    if report.details is None:
        del fields["details"]
    return fields


def agreement_json(snapshot: Snapshot) -> Iterator[bytes]:
    about = {"format_version": FORMAT_VERSION, "project": snapshot.project.name, "seed": snapshot.project.seed}
    yield json.dumps(about | report_fields(agreement_report(snapshot)), indent=2).encode() + b"\n"
