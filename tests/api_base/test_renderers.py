import json
from dataclasses import dataclass
from datetime import UTC, date, datetime
from uuid import UUID

import numpy as np
from rest_framework.renderers import JSONRenderer

from annotations.models import Status
from api_base.renderers import DataclassRenderer


def test_values_are_written_as_the_framework_would():
    times = [datetime(2019, 5, 1, 12, 0, 0, micro, UTC) for micro in (0, 1200)]
    values = [*times, date(2019, 5, 1), UUID(int=7), Status.SKIPPED, np.float64(0.1), np.arange(2), {3: (1, 2)}, {4}]
    values += [2**63 - 1, 1e-20, "<é\u2028𝄞>"]
    assert json.loads(DataclassRenderer().render(values)) == json.loads(JSONRenderer().render(values))


def test_a_dataclass_shows_only_its_fields():
    @dataclass
    class Shown:
        name: str

    shown = Shown("page")
    shown.strategy = "uncertain"
    assert DataclassRenderer().render([shown]) == b'[{"name":"page"}]'


def test_what_is_not_a_number_is_null():
    assert DataclassRenderer().render([float("nan"), np.float64("inf")]) == b"[null,null]"
