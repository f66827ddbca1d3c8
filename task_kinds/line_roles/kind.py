"""Line roles: each line of a page gets one. Poems are assembled from them, and the poetry finder learns from them."""

from django.db.models import Q

from annotations.core.kind_parts import Agreement, AgreementOptions, LabelRules, Learner, MachineOutput, Template
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import TaskKind
from annotations.models import Project
from poems.starter import starter_books
from task_kinds.line_roles.agreement import LineAgreement
from task_kinds.line_roles.answers import RoleAnswers
from task_kinds.line_roles.files import ROLE_EXPORTS, RoleRelease
from task_kinds.line_roles.templates import ROLE_LABELS
from task_kinds.shared.pages import Pages


class LineRoles(TaskKind):
    name = "line-roles"
    templates = {"line-roles": Template(ROLE_LABELS)}
    items = Pages(only=~Q(text=""))
    labels = LabelRules("suchzjkybx0123456789", spell=str.strip, fixed=True, can_be_regions=True)
    answers = RoleAnswers()
    exports = ROLE_EXPORTS
    release = RoleRelease()
    learner = Learner.FINDER
    routes = ()

    def agreement(self, snapshot: Snapshot, options: AgreementOptions) -> Agreement:
        return LineAgreement()

    def importer(self) -> None:
        return None

    def hidden_results(self, project: Project) -> set[MachineOutput]:
        """The poems are assembled from settled answers, so they would show an annotator what others have said."""
        return {MachineOutput.POEMS}

    def books_known_to_models(self, project: Project) -> set[str]:
        return starter_books(project)
