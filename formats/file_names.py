"""Reading page numbers from file names, and making safe file names."""

import re
from collections.abc import Callable, Hashable

_FOLDER_SEPARATOR = re.compile(r"[/\\]")
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,4}$")
_NUMBER = re.compile(r"[0-9]+")
_PAGE_NUMBER = re.compile(r"[-_. ]*[0-9]+$")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)", re.IGNORECASE)


def bare_name(path: str) -> str:
    """The name of a file that some OCR mentions, without folders or extension."""
    return _EXTENSION.sub("", _FOLDER_SEPARATOR.split(path)[-1])


def last_number(name: str) -> int | None:
    """The page number in a name such as `p0044-blank`. Longer runs of digits are barcodes or dates."""
    runs = _NUMBER.findall(name)
    return int(runs[-1]) if runs and len(runs[-1].lstrip("0")) <= 6 else None


def without_page_number(name: str) -> str:
    return _PAGE_NUMBER.sub("", name)


def name_shape(name: str) -> str:
    """The name with each number replaced by 0, so that it is the same throughout a numbered run."""
    return _NUMBER.sub("0", name.casefold())


class FileNames:
    """Gives each key a file name that is safe on any system, and unique even where case is ignored."""

    def __init__(self, is_reserved: Callable[[str], bool] = lambda _: False) -> None:
        self._is_reserved = is_reserved
        self._given: dict[Hashable, str] = {}
        self._taken: set[str] = set()

    def name(self, key: Hashable, wanted: str) -> str:
        if key not in self._given:
            name = re.sub(r"[^\w@+.-]+", "_", wanted)[:60].strip(".") or "_"
            if _WINDOWS_DEVICE.match(name):
                name = f"_{name}"
            if self._is_reserved(name):
                name += "_"
            while name.casefold() in self._taken:
                name += f"-{len(self._given) + 1}"
            self._given[key] = name
            self._taken.add(name.casefold())
        return self._given[key]
