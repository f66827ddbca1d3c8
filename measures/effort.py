"""Time per page, as Foley reports it (§3.3.2.6)."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

LONGEST_GAP_SECONDS = 300  # any longer, and the annotator was doing something else


@dataclass(frozen=True)
class Effort:
    pages: int
    median: float
    mean: float
    p5: float
    p95: float
    total: float


def effort(seconds: Iterable[float], longest: float = LONGEST_GAP_SECONDS) -> Effort | None:
    """A time of 0 means that none was measured."""
    times = np.fromiter(seconds, dtype=float)
    times = times[(times > 0) & (times <= longest)]
    if not len(times):
        return None
    p5, median, p95 = np.percentile(times, [5, 50, 95]).tolist()
    return Effort(pages=len(times), median=median, mean=float(times.mean()), p5=p5, p95=p95, total=float(times.sum()))
