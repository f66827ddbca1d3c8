"""The texts and the timing loop that every tool gets."""

import math
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

TEXTS = 10_000
ANSWERED = 2000
ANNOTATORS = 8
SPAN_LABELS = ["PER", "LOC", "ORG"]
CLASS_LABELS = ["poetry", "not-poetry"]
_WORDS = (
    "the of and to in that with for upon from her his their was were had by at as not all when "
    "river morning sorrow harvest garden letter winter candle village captain mountain silence "
    "evening shadow journey kingdom meadow parish window thunder history chapter answer golden "
    "ancient gentle bitter weary distant walked spoke wrote remembered carried waited answered "
    "London Keats Margaret Thames Oxford Parliament Venice Byron Admiralty Edinburgh"
)
Cycle = Callable[[], None]  # saves an answer, and gets the next item


@dataclass
class Timing:
    median_ms: float
    per_second: float
    errors: Counter[str]


def corpus() -> list[str]:
    """Texts of 230 to 270 words. Each begins with its own marker, such as Item00042."""
    rng = random.Random(1)
    words = _WORDS.split()
    return [f"Item{n:05d} {' '.join(rng.choices(words, k=rng.randint(229, 269)))}." for n in range(TEXTS)]


def five_spans(text: str) -> list[tuple[int, int, str]]:
    words = list(re.finditer(r"\w+", text))
    return [(word.start(), word.end(), SPAN_LABELS[n % 3]) for n, word in enumerate(words[5:105:20])]


def median_ms(seconds: Sequence[float]) -> float:
    return 1000 * sorted(seconds)[math.ceil(len(seconds) / 2) - 1]


def run_cycles(cycles: Sequence[Cycle], items: int = TEXTS, seconds: float = 30) -> Timing:
    """Repeat each cycle in its own thread, with no pause, until it has done `items` or the time is up."""
    times: list[float] = []
    errors: list[str] = []
    start = time.perf_counter()

    def work(cycle: Cycle) -> None:
        for _ in range(items):
            began = time.perf_counter()
            if began - start > seconds:
                return
            try:
                cycle()
                times.append(time.perf_counter() - began)
            except Exception as error:  # any failure under load is a result
                errors.append(re.sub(r"/\d+", "/N", str(error))[:120])

    with ThreadPoolExecutor(len(cycles)) as threads:
        list(threads.map(work, cycles))
    return Timing(median_ms(times), len(times) / (time.perf_counter() - start), Counter(errors))
