"""How well a finder's roles match people's."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from poetry_model.finder.roles import VERSE_ROLES, Role

RolePairs = Sequence[tuple[Role, Role]]  # for each line: people's role, and the finder's


@dataclass
class RoleScores:
    first_lines: float | None  # F1; null if neither people nor the finder gave any line that role
    titles: float | None
    verse: float | None
    lines_right: float  # the share of lines that have exactly the right role


@dataclass
class RoleTest:
    """On the pages of held-out books that have people's roles."""

    pages: int
    model: RoleScores
    starter: RoleScores


def role_scores(pairs: RolePairs) -> RoleScores:
    return RoleScores(
        first_lines=_f1(pairs, {Role.POEM_START}),
        titles=_f1(pairs, {Role.TITLE}),
        verse=_f1(pairs, VERSE_ROLES),
        lines_right=sum(right == found for right, found in pairs) / len(pairs),
    )


def _f1(pairs: RolePairs, roles: Container[Role]) -> float | None:
    matched = sum(right in roles and found in roles for right, found in pairs)
    given = sum(role in roles for pair in pairs for role in pair)
    return 2 * matched / given if given else None
