"""Limits on how large packed files may grow as they are read."""

from pathlib import Path

from formats.errors import FormatError

MAX_TEXT_BYTES = 500 * 2**20
MAX_UNPACKED_BYTES = 20 * 2**30
MAX_RATIO = 500  # OCR packs about 20 to 1


class Quota:
    """An amount that may be used up. Spending more raises a FormatError with the given cause."""

    def __init__(self, most: int, cause: str) -> None:
        self.left = most
        self._cause = cause

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise FormatError(self._cause)


def unpacking_quota(path: Path, what: str, at_least: int = 2**22, at_most: int = MAX_UNPACKED_BYTES) -> Quota:
    """The bytes that this file may unpack to. `what` names it in the message."""
    by_ratio = max(at_least, MAX_RATIO * path.stat().st_size)
    if by_ratio < at_most:
        return Quota(by_ratio, f"{what} unpacks to over {MAX_RATIO} times its size")
    return Quota(at_most, f"{what} unpacks to more than the limit of {at_most // 2**20:,} MB")
