"""Adding gold standards and runs."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid5

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.models import EntityModel
from annotations.core.kind_parts import Learner
from annotations.core.task_kind import kind_names
from annotations.models import Release
from annotations.releases.storage import verified_file
from api_base.fields import EncodingField
from api_base.refusals import Refusal
from api_base.views import checked, endpoint, id_field, reply, signed_in
from corpus.api.imports import UploadQuery, received_upload
from corpus.uploads import body_of, receive_file
from evaluation.access import evaluation_for, projects_read_by
from evaluation.actions import add_source, remove_source
from evaluation.job_kinds import read_source, suggest_source, tag_source
from evaluation.models import Evaluation, Part, Source
from evaluation.suggesters import suggesters_run_by
from measures.splits import SPLITS

_ORIGINS = ("upload", "release", "model", "tagger", "suggester")


class NewSource(serializers.Serializer):
    """Give exactly one of `upload`, `release`, `model`, `tagger` and `suggester`."""

    part = serializers.ChoiceField(Part.choices)
    name = serializers.CharField(max_length=80)
    upload = serializers.UUIDField(required=False)
    mapping = serializers.DictField(
        child=serializers.CharField(max_length=60),
        default=dict,
        help_text="Corrects tags as the files are read: each key becomes its value.",
    )
    columns = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=99),
        max_length=99,
        default=list,
        help_text="Which tag columns of CoNLL or HIPE files to read, from 1.",
    )
    encoding = EncodingField()
    empty_is_done = serializers.BooleanField(
        default=False, help_text="Take a gold text with no spans as one in which nothing was found."
    )
    release = id_field(required=False)
    split = serializers.ChoiceField(SPLITS, allow_blank=True, default="")
    model = id_field(required=False)
    tagger = serializers.CharField(max_length=255, required=False)
    suggester = id_field(required=False, help_text="One of a span project's, if you are its admin.")
    texts = id_field(required=False, help_text="The gold standard whose texts a model or tagger is to read.")


@dataclass
class Named:
    id: int
    name: str


@dataclass
class SourceChoices:
    releases: list[Named]
    models: list[Named]
    taggers: list[str]
    suggesters: list[Named]


def _releases(user: User) -> QuerySet[Release]:
    for_taggers = kind_names(lambda kind: kind.learner == Learner.TAGGER)
    found = Release.objects.filter(project__in=projects_read_by(user), project__kind__in=for_taggers).exclude(file="")
    return found.select_related("project").defer("manifest").order_by("-pk")


def _models(user: User) -> QuerySet[EntityModel]:
    found = EntityModel.objects.filter(project__in=projects_read_by(user)).exclude(file="")
    return found.select_related("project").order_by("-pk")


def _display_name(found: Release | EntityModel) -> str:
    if isinstance(found, Release):
        return f"{found.project}, release {found}"
    return f"{found.project}, model {found.number}"


def _scoped_upload(upload: UUID, evaluation: Evaluation) -> UUID:
    """Derive an id for this evaluation alone, so that it cannot read or add to an upload meant for something else."""
    return uuid5(upload, evaluation.job_subject)


def _add_files(evaluation: Evaluation, source: Source, given: dict[str, Any], user: User) -> None:
    options = {key: given[key] for key in ("mapping", "columns", "split", "empty_is_done")}
    if source.part == Part.RUN:  # a tagger has read every text that it was given
        options["empty_is_done"] = True
    if "release" in given:
        release = get_object_or_404(_releases(user), pk=given["release"])
        verified_file(release)
        source.release = release
        source.origin = (
            f"{_display_name(release)}, {given['split']} split" if given["split"] else _display_name(release)
        )
        add_source(evaluation, source, read_source, [release.project], stored=release.file, **options)
    else:
        columns = " and ".join(map(str, given["columns"]))
        source.origin = f"Files, tag column {columns}" if columns else "Files"
        upload = received_upload(_scoped_upload(given["upload"], evaluation))
        add_source(evaluation, source, read_source, [], stored="", upload=upload, encoding=given["encoding"], **options)


def _add_tagging(evaluation: Evaluation, source: Source, given: dict[str, Any], user: User) -> None:
    gold = evaluation.sources.filter(part=Part.GOLD, pk=given.get("texts", 0)).exclude(file="").first()
    if source.part != Part.RUN or not gold:
        raise Refusal("A model makes a run, and needs as `texts` a gold standard that has been read.")
    tagger = given.get("tagger", "")
    if tagger and tagger not in settings.NER_TAGGERS:
        raise Refusal(f"This site offers only these taggers: {', '.join(settings.NER_TAGGERS)}.")
    projects = list(gold.projects.all())
    if "suggester" in given:
        suggester = get_object_or_404(suggesters_run_by(user), pk=given["suggester"])
        source.origin = f"{suggester.project}, {suggester}, on the texts of {gold}"
        projects.append(suggester.project)
        add_source(evaluation, source, suggest_source, projects, texts=gold.pk, suggester=suggester.pk)
        return
    if tagger:
        source.origin = f"{tagger}, on the texts of {gold}"
    else:
        model = get_object_or_404(_models(user), pk=given["model"])
        source.origin = f"{_display_name(model)}, on the texts of {gold}"
        projects.append(model.project)
    add_source(evaluation, source, tag_source, projects, texts=gold.pk, tagger=tagger, model=given.get("model"))


class SourcesView(APIView):
    @endpoint(SourceChoices)
    def get(self, request: Request, evaluation_id: int) -> Response:
        """List the releases, models, ready-made taggers and suggesters that you can add to the evaluation."""
        evaluation_for(request, evaluation_id)
        user = signed_in(request)
        releases = [Named(release.pk, _display_name(release)) for release in _releases(user)]
        models = [Named(model.pk, _display_name(model)) for model in _models(user)]
        suggesters = [Named(each.pk, f"{each.project}, {each}") for each in suggesters_run_by(user)]
        return reply(SourceChoices(releases, models, settings.NER_TAGGERS, suggesters))

    @endpoint(Named, body=NewSource, status=202)
    def post(self, request: Request, evaluation_id: int) -> Response:
        """Add a gold standard or a tagger's run."""
        evaluation = evaluation_for(request, evaluation_id)
        given = checked(NewSource, request.data)
        if len(given.keys() & _ORIGINS) != 1:
            raise Refusal(f"Give one of these: {', '.join(_ORIGINS)}.")
        source = Source(part=given["part"], name=given["name"])
        if "upload" in given or "release" in given:
            _add_files(evaluation, source, given, signed_in(request))
        else:
            _add_tagging(evaluation, source, given, signed_in(request))
        return reply(Named(source.pk, source.name), status=202)


class SourceView(APIView):
    @endpoint()
    def delete(self, request: Request, evaluation_id: int, source_id: int) -> Response:
        """Remove a gold standard or a run from the evaluation."""
        remove_source(get_object_or_404(evaluation_for(request, evaluation_id).sources, pk=source_id))
        return reply()


class SourceUploadView(APIView):
    @extend_schema(parameters=[UploadQuery], request={"application/octet-stream": bytes}, responses={204: None})
    def put(self, request: Request, evaluation_id: int, upload: UUID) -> Response:
        """Add a file to an upload for this evaluation.

        Send the file as the body, and choose a new UUID for each upload.
        """
        evaluation = evaluation_for(request, evaluation_id)
        path = checked(UploadQuery, request.query_params)["path"]
        receive_file(_scoped_upload(upload, evaluation), path, body_of(request))
        return reply()
