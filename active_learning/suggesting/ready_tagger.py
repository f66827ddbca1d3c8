"""The entity plan's `ready_tagger`, which is the most trusted Hugging Face suggester that is switched on."""

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet

from active_learning.models import Suggester
from active_learning.suggesting.actions import add_suggester, change_suggester
from active_learning.suggesting.sources import SOURCES
from active_learning.suggesting.sources.base import Content
from active_learning.suggesting.sources.pipelines import HuggingFace
from annotations.core.locking import locked
from annotations.models import Project
from api_base.refusals import Refusal


def _taggers(project: Project) -> QuerySet[Suggester]:
    return project.suggesters.filter(source=HuggingFace.name)


def ready_suggester(project: Project) -> Suggester | None:
    return _taggers(project).filter(enabled=True).first()


def ready_tagger_name(project: Project) -> str:
    suggester = ready_suggester(project)
    return str(suggester.settings["model"]) if suggester else ""


def choose_ready_tagger(project: Project, name: str, by: User) -> None:
    """Switch that one on, and the other Hugging Face taggers off. An empty name switches them all off."""
    with locked(project):
        if name != ready_tagger_name(project) and name not in ("", *settings.NER_TAGGERS):
            raise Refusal(f"This site offers only these as ready_tagger: {', '.join(settings.NER_TAGGERS)}.")
        chosen = next((each for each in _taggers(project) if each.settings["model"] == name), None)
        if name != ready_tagger_name(project):
            _taggers(project).update(enabled=False)
        if chosen:
            chosen.store(retry_at=None)  # choosing it again is how a failed download is tried again
            change_suggester(chosen, Content(by), enabled=True)
        elif name:
            add_suggester(project, SOURCES[HuggingFace.name], {"model": name}, Content(by))
