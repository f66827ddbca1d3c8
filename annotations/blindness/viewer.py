"""For routes that show others' answers: hiding them when asked to, and recording those that are shown."""

from dataclasses import dataclass
from functools import cached_property

from django.contrib.auth.models import User
from django.db.models import QuerySet
from rest_framework import serializers

from annotations.blindness.feedback import note_answers_seen
from annotations.blindness.hidden_answers import hidden_draws
from annotations.models import Draw, Project
from api_base.refusals import Conflict


class BlindQuery(serializers.Serializer):
    blind = serializers.BooleanField(
        default=False,
        help_text="Hide others' answers to pages that you may still answer. Answers that are shown count as feedback.",
    )


@dataclass(frozen=True)
class Viewer:
    project: Project
    user: User
    blind: bool

    @cached_property
    def hidden(self) -> QuerySet[Draw]:
        return hidden_draws(self.project, self.user) if self.blind else self.project.draws.none()

    def note_seen(self, **which_draws: object) -> None:
        note_answers_seen(self.user, self.project.draws.filter(**which_draws))

    def see_or_refuse(self, **which_draw: object) -> None:
        """For a reply about one page: refuse if that page is hidden, or else record that it was seen."""
        if self.hidden.filter(**which_draw).exists():
            raise Conflict("You may still answer this page, so what others made of it is hidden until you ask.")
        self.note_seen(**which_draw)
