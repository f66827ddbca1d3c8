"""Adapting a finder to the roles that people gave to lines. Only the last layer changes, so PyTorch is not needed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from formats.lines import PageLines
from poetry_model.finder.features import describe_lines
from poetry_model.finder.network import START_WEIGHTS, TITLE, VERSE, Finder, sigmoid
from poetry_model.finder.role_prediction import start_odds
from poetry_model.finder.roles import VERSE_ROLES, GivenRoles, Place, Role

_PRIOR_PRECISION = 10.0  # on each weight's change, for standardised inputs


@dataclass(frozen=True)
class RoleExample:
    """A whole book, with people's roles for some of its pages."""

    pages: Sequence[PageLines]
    given: GivenRoles


def adapt_to_roles(finder: Finder, examples: Iterable[RoleExample]) -> Finder:
    """The books are read one at a time, so `examples` may be a generator."""
    inputs = []
    logits = []
    roles: list[Role] = []
    odds: list[float] = []
    for book in (each for each in examples if each.given):
        lines = describe_lines(book.pages)
        rows = np.flatnonzero(np.isin(lines.pages, list(book.given)))
        places = list(map(Place, lines.pages[rows].tolist(), lines.numbers[rows].tolist()))
        states = finder.states(lines)[rows]
        inputs.append(np.hstack([states, lines.features[rows]]))
        logits.append(finder.logits(lines.features[rows], states))
        roles += [book.given[page][line] for page, line in places]
        at_boundaries = start_odds(book.pages, finder)
        odds += [at_boundaries.get(place, np.nan) for place in places]
    if not roles:
        return finder
    return _refitted(finder, np.concatenate(inputs), np.concatenate(logits), np.array(odds), roles)


def _refitted(finder: Finder, inputs: np.ndarray, logits: np.ndarray, odds: np.ndarray, roles: list[Role]) -> Finder:
    weights = {name: array.copy() for name, array in finder.weights.items()}
    width = len(weights["out"])
    is_verse = np.array([role in VERSE_ROLES for role in roles])
    is_title = np.array([role == Role.TITLE for role in roles])
    for output, truth in {VERSE: is_verse, TITLE: is_title}.items():
        change, shift = _fit_change(inputs, logits[:, output], truth)
        weights["out"][:, output] += change[:width]
        weights["direct"][:, output] += change[width:]
        weights["out_bias"][output] += shift
    # Starts are decided by rules, so what is learned is how far the rules' odds are out.
    rows = np.flatnonzero(is_verse & ~np.isnan(odds))
    if len(rows):
        is_start = np.array([roles[row] == Role.POEM_START for row in rows])
        change, shift = _fit_change(inputs[rows], odds[rows], is_start)
        weights[START_WEIGHTS] = (weights.get(START_WEIGHTS, 0) + np.append(change, shift)).astype(np.float32)
    return replace(finder, weights=weights)


def _fit_change(inputs: np.ndarray, base: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, float]:
    """The weights and the bias to add to the logits in `base`, by logistic regression."""
    centre = inputs.mean(axis=0)
    spread = inputs.std(axis=0) + 0.3
    standardised = np.column_stack([(inputs - centre) / spread, np.ones(len(base))])

    def cost(change: np.ndarray) -> tuple[float, np.ndarray]:
        logits = base + standardised @ change
        loss = (np.logaddexp(0, logits) - logits * truth).sum() + _PRIOR_PRECISION * change @ change / 2
        return loss, (sigmoid(logits) - truth) @ standardised + _PRIOR_PRECISION * change

    change = minimize(cost, np.zeros(standardised.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    weights = change[:-1] / spread
    return weights, change[-1] - centre @ weights
