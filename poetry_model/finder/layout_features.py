"""Features of where each line lies. Lengths are in characters and line heights, so the scan's size does not matter."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from poetry_model.finder.text_features import Columns

_NEAR = 5  # lines on each side
_PARAGRAPH = 140  # characters. A longer line is an unwrapped paragraph, whose box does not show the type's size


def _by_page(values: np.ndarray, pages: NDArray[np.intp], quantile: float, weights: np.ndarray) -> np.ndarray:
    """For each line, the weighted quantile of the values on its page."""
    order = np.argsort(values)
    order = order[np.argsort(pages[order].astype(np.min_scalar_type(pages[-1])), kind="stable")]
    totals = np.bincount(pages, weights)
    wanted = np.cumsum(totals) - (1 - quantile) * totals
    return np.asarray(values[order][np.searchsorted(np.cumsum(weights[order])[:-1], wanted)][pages])


def _squashed(characters: np.ndarray) -> np.ndarray:
    return np.asarray(np.arcsinh(characters.clip(-80, 80)) / 2)


def _ratio(above: np.ndarray, below: np.ndarray | float) -> np.ndarray:
    return np.asarray(np.log(((above + 1e-9) / (below + 1e-9)).clip(0.25, 4)))


def layout_features(boxes: NDArray[np.float64], lengths: NDArray[np.intp], pages: NDArray[np.intp]) -> Columns:
    """`pages` gives each line's page, in order."""
    left, top, right, bottom = boxes.T
    weights = np.where(lengths > _PARAGRAPH, 0.01, np.minimum(lengths, 60.0))
    advance = (right - left) / lengths
    height = bottom - top
    page_advance = _by_page(advance, pages, 0.5, weights)
    unit = page_advance + 1e-9
    middle = (top + bottom) / 2

    opens_page = np.diff(pages, prepend=-1) > 0
    drop = np.diff(middle, prepend=0)
    follows = ~opens_page & (drop > unit)
    pitch = _by_page(np.where(follows, drop, 2.4 * unit), pages, 0.35, weights) + 1e-9
    opens_column = opens_page | (drop < -3 * pitch)
    columns = {
        "opens_page": opens_page,
        "closes_page": np.roll(opens_page, -1),
        "opens_column": opens_column,
        "same_row": ~opens_page & (abs(drop) < pitch / 2),
        "space_above": follows * _ratio(drop, pitch),
        "lines_on_page": np.log(np.minimum(np.bincount(pages)[pages], 80) / 25),
        "type_width": 2 * _ratio(advance, page_advance),
        "type_height": _ratio(height, _by_page(height, pages, 0.5, weights)),
    }
    for back in (1, 2):
        together = np.cumsum(opens_column) == np.roll(np.cumsum(opens_column), back)
        for name, edge in {"left": left, "right": right, "centre": (left + right) / 2}.items():
            step = together * _squashed((edge - np.roll(edge, back)) / unit)
            columns |= {f"{name}_step_{back}": step, f"{name}_distance_{back}": abs(step)}

    # Each line's margins, against the nearby lines of its column and against its whole page.
    column = sliding_window_view(np.pad(np.cumsum(opens_column), _NEAR), 2 * _NEAR + 1)
    beside = column == column[:, [_NEAR]]
    for name, inwards in {"left": left, "right": -right}.items():
        near = np.where(beside, sliding_window_view(np.pad(inwards, _NEAR), 2 * _NEAR + 1), np.inf)
        columns[f"{name}_margin_near"] = _squashed((inwards - near.min(axis=1)) / unit)
        columns[f"{name}_margin_on_page"] = _squashed((inwards - _by_page(inwards, pages, 0.1, weights)) / unit)
        columns[f"{name}_flush"] = (abs(near - inwards[:, None]) < 0.7 * unit[:, None]).sum(axis=1) / beside.sum(axis=1)
    columns["width_on_page"] = _ratio(right - left, _by_page(right - left, pages, 0.9, weights))
    return columns
