"""The transcription kind. Two people key each page, from its OCR or from empty lines."""

from django.db.models import Q

from annotations.core.kind_parts import Agreement, AgreementOptions, LabelRules, MachineOutput, Template
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import TaskKind
from annotations.models import Project
from task_kinds.shared.pages import Pages
from task_kinds.transcription import NAME, api
from task_kinds.transcription.agreement import TranscriptionAgreement
from task_kinds.transcription.answers import TranscriptionAnswers
from task_kinds.transcription.files import EXPORTS, TranscriptionRelease


def _starting_from(start: str) -> Template:
    return Template(settings={"overlap_share": 1, "kind_settings": {"start": start}})


class Transcription(TaskKind):
    name = NAME
    templates = {"transcription": _starting_from("ocr"), "transcription-empty": _starting_from("empty")}
    items = Pages(only=~Q(text=""))
    labels = LabelRules(reserved_keys="", spell=str.strip, fixed=True)
    answers = TranscriptionAnswers()
    exports = EXPORTS
    release = TranscriptionRelease()
    learner = None
    routes = api.routes

    def agreement(self, snapshot: Snapshot, options: AgreementOptions) -> Agreement:
        return TranscriptionAgreement()

    def importer(self) -> None:
        return None

    def hidden_results(self, project: Project) -> set[MachineOutput]:
        return set()

    def books_known_to_models(self, project: Project) -> set[str]:
        return set()
