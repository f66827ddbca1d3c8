"""Characters call a person by many names, but a narrator mostly keeps to one."""

from bisect import bisect_left
from collections.abc import Sequence

from ner_model.grouping.context import Context, Mention

_HABIT = 3  # uses of a name
_RARE = 0.03  # as a share of a name's uses
_AMPLE = 20  # uses of each name, after which two people would have met in a sentence


class Narration:
    def __init__(self, context: Context) -> None:
        self._context = context

    def narrated(self, mentions: Sequence[Mention]) -> list[Mention]:
        return sorted(filter(self._context.is_narrated, mentions))

    def uses(self, mentions: Sequence[Mention]) -> bool:
        return len(self.narrated(mentions)) >= _HABIT

    def keeps_apart(self, one: Sequence[Mention], other: Sequence[Mention], habit: int = _HABIT) -> bool:
        """Whether the narrator uses each name at least `habit` times, unless a long text shows that they never meet."""
        rarer, commoner = sorted((self.narrated(one), self.narrated(other)), key=len)
        if len(rarer) < max(habit, _RARE * len(commoner)):
            return False
        meetings = sum(self._meets(mention, commoner) for mention in rarer)
        return len(rarer) < _AMPLE or meetings >= _RARE * len(rarer)

    def _meets(self, mention: Mention, others: Sequence[Mention]) -> bool:
        at = bisect_left(others, mention)
        return any(self._context.share_sentence(mention, other) for other in others[max(at - 1, 0) : at + 1])
