"""Adapting a finder to the roles that people gave to lines. Only the last layer changes, so PyTorch is not needed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from formats.lines import PageLines
from poetry_model.finder.features import describe_lines
from poetry_model.finder.network import OPENING, TITLE, VERSE, Finder, sigmoid
from poetry_model.finder.roles import VERSE_ROLES, GivenRoles, Role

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
    for book in examples:
        lines = describe_lines(book.pages)
        rows = np.flatnonzero(np.isin(lines.pages, list(book.given)))
        states = finder.states(lines)[rows]
        inputs.append(np.hstack([states, lines.features[rows]]))
        logits.append(finder.logits(lines.features[rows], states))
        roles += [book.given[lines.pages[row]][lines.numbers[row]] for row in rows]
    if not roles:
        return finder
    verse = np.array([role in VERSE_ROLES for role in roles])
    targets = {
        VERSE: verse,
        TITLE: np.array([role == Role.TITLE for role in roles]),
        OPENING: np.array([role == Role.POEM_START for role in roles]),
    }
    weights = {name: array.copy() for name, array in finder.weights.items()}
    width = len(weights["out"])
    for output, truth in targets.items():
        change, shift = _fit_change(np.concatenate(inputs), np.concatenate(logits)[:, output], truth)
        weights["out"][:, output] += change[:width]
        weights["direct"][:, output] += change[width:]
        weights["out_bias"][output] += shift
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
