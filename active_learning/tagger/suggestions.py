"""The project's own tagger as a source of suggestions. No model runs here: workers have stored its predictions."""

from dataclasses import dataclass

from django.db.models import QuerySet

from active_learning.models import NO_MODEL, EntityModel, EntityPlan
from active_learning.suggesting.eligibility import tasks_with_suggestions
from active_learning.tagger.labels import current_labels
from annotations.models import Label, Project
from corpus.text_versions.pinning import present_version


@dataclass(frozen=True)
class Tagger:
    version: str
    labels: dict[str, Label]  # the project's labels, by the model's names for them
    model: EntityModel

    def predictions(self, project: Project) -> QuerySet:
        """One that was made before its page was corrected counts as none, so the page is read again."""
        return project.predictions.filter(version=self.version, text_version=present_version("page"))


def own_tagger(plan: EntityPlan) -> Tagger | None:
    model = EntityModel.current(plan.project) if plan.recipe != NO_MODEL else None
    return Tagger(str(model.number), current_labels(model), model) if model else None


def unread_pages(project: Project, tagger: Tagger) -> list[int]:
    """The ids of held pages that the tagger has not predicted. Those on a screen come before preloaded ones."""
    unread = tasks_with_suggestions(project).exclude(draw__page__in=tagger.predictions(project).values("page"))
    return list(dict.fromkeys(unread.order_by("state", "position").values_list("draw__page", flat=True)))
