"""Having sources read the gold pages that they may be scored on."""

from django.contrib.auth.models import User

from active_learning.evidence.gold import gold_pages, unseen_pages
from active_learning.models import Suggester
from active_learning.suggesting.actions import add_suggester, sources_for
from active_learning.suggesting.runs import runs_of
from active_learning.suggesting.sources import SOURCES
from active_learning.suggesting.sources.base import Content
from active_learning.suggesting.sources.classifier import Classifier
from annotations.core.locking import locked
from annotations.core.snapshot import Snapshot
from annotations.models import Project


def missing_classifier(project: Project) -> Suggester | None:
    """An unsaved suggester for the project's classifier, if it has one that is not yet among its suggesters."""
    source = SOURCES[Classifier.name]
    if source not in sources_for(project) or project.suggesters.filter(source=source.name).exists():
        return None
    unsaved = Suggester(project=project, source=source.name, name=source.title)
    return None if source.why_unavailable(unsaved) else unsaved


def read_gold_pages(project: Project, by: User) -> None:
    """A source that may cost money is passed over. The project's classifier is added if need be, switched off."""
    with locked(project):
        if missing_classifier(project):
            add_suggester(project, SOURCES[Classifier.name], {}, Content(by), enabled=False)
    gold = gold_pages(Snapshot.of(project))
    for run in runs_of(project):
        if run.can_read and not run.is_metered:
            run.request(unseen_pages(project, run.seen(), gold))
