"""The routes that list, make, change and delete projects."""

from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.batches.dashboard import MyBatch, my_batches
from annotations.batches.slots import participations_in_order
from annotations.blindness.hidden_results import hidden_from_annotators
from annotations.core.access import ANYONE, MANAGERS, READERS, project_for, projects_for
from annotations.core.task_kind import kind_names, kinds_by_template
from annotations.labels.api import LabelInfo, label_info
from annotations.models import Membership, Project, Role
from annotations.projects.actions import create_project, update_project
from annotations.projects.api.parts import PartInfo, part_fields, part_info, with_chosen_part
from annotations.projects.progress import Progress, progress_report
from annotations.projects.removal import remove_project
from annotations.span_details.replies import AttributeInfo, RelationLabelInfo, attribute_info, relation_label_info
from api_base.refusals import Refusal
from api_base.views import checked, endpoint, id_field, reply, share_field, signed_in, site_admin
from corpus.access import collections_for

_TEMPLATES = list(kinds_by_template())


class ProjectSettings(serializers.Serializer):
    name = serializers.CharField(max_length=120)
    collections = serializers.ListField(
        child=id_field(),
        max_length=100,
        required=False,
        help_text="The ids of the collections that it takes pages from. Only a site admin can change them.",
    )
    instructions = serializers.CharField(max_length=5000, allow_blank=True, required=False)
    target = serializers.CharField(max_length=40, required=False, help_text="What the positive labels stand for.")
    overlap_share = share_field(1, required=False, help_text="The share of pages that two people get.")
    lease_minutes = serializers.IntegerField(
        min_value=1,
        max_value=7 * 24 * 60,
        required=False,
        help_text="How long someone may hold a page before it goes to someone else.",
    )
    batches_only = serializers.BooleanField(
        required=False, help_text="Give out pages only in batches, and none from the open queue."
    )
    links_spans = serializers.BooleanField(
        required=False, help_text="In a span project, let annotators link spans to the entities of its authority list."
    )


class NewProject(ProjectSettings):
    template = serializers.ChoiceField(
        _TEMPLATES, default=_TEMPLATES[0], help_text="Sets the kind of task, and the first labels."
    )
    source_project = id_field(
        required=False, help_text="The id of a page or relevance project whose positive items this one works on."
    )
    whole_pages = serializers.BooleanField(
        required=False, help_text="In a relevance project, judge whole pages rather than poems."
    )
    seed = serializers.IntegerField(
        min_value=0, max_value=2**31, required=False, help_text="Fixes the random order of the pages."
    )

    def get_fields(self) -> dict[str, Any]:
        return {**super().get_fields(), **part_fields()}


@dataclass
class ProjectInfo:
    id: int
    name: str
    kind: str = field(metadata={"serializer_field": serializers.ChoiceField(kind_names())})
    kind_settings: dict[str, str]  # set by its template, such as what a transcription starts from
    source_project: int | None
    part: PartInfo | None  # null unless it is on part of its collections
    instructions: str
    target: str
    collections: list[int]
    pages: int
    overlap_share: float
    lease_minutes: int
    batches_only: bool
    whole_pages: bool
    guidelines_version: int  # 0 for none
    labels: list[LabelInfo]
    links_spans: bool
    attributes: list[AttributeInfo]
    relation_labels: list[RelationLabelInfo]
    hidden_from_annotators: str  # what annotators cannot see, in words
    my_role: Role
    my_labelled: int
    my_skipped: int
    my_guidelines_seen: int
    my_batches: list[MyBatch]
    my_sent_back: int
    my_welcome_due: bool  # you get no task until you have said that you have read the guidelines
    my_quota: int | None  # for a paid worker, how many items earn the completion code
    my_work_set_aside: bool


def project_infos(user: User, **filters: int) -> list[ProjectInfo]:
    members = {member.project_id: member for member in Membership.objects.filter(user=user)}
    projects = projects_for(user).filter(**filters).order_by("-pk")
    projects = projects.prefetch_related("labels", "collections", "attributes", "relation_labels")
    return [_project_info(project, user, members.get(project.pk, Membership())) for project in projects]


def _project_info(project: Project, user: User, member: Membership) -> ProjectInfo:
    return ProjectInfo(
        id=project.pk,
        name=project.name,
        kind=project.kind,
        kind_settings=project.kind_settings,
        source_project=project.source_project_id,
        part=part_info(project),
        instructions=project.instructions,
        target=project.target,
        collections=[collection.pk for collection in project.collections.all()],
        pages=project.pool_size,
        overlap_share=project.overlap_share,
        lease_minutes=project.lease_minutes,
        batches_only=project.batches_only,
        whole_pages=project.whole_pages,
        guidelines_version=project.guidelines_version,
        labels=[label_info(label) for label in project.labels.all()],
        links_spans=project.links_spans,
        attributes=[attribute_info(attribute) for attribute in project.attributes.all()],
        relation_labels=[relation_label_info(label) for label in project.relation_labels.all()],
        hidden_from_annotators=hidden_from_annotators(project),
        my_role=Role.ADMIN if user.is_superuser else Role(member.role),
        my_labelled=member.labelled,
        my_skipped=member.skipped,
        my_guidelines_seen=member.guidelines_seen,
        my_batches=my_batches(participations_in_order(project, user.pk)),
        my_sent_back=project.tasks.filter(annotator=user, sent_back__isnull=False).count(),
        my_welcome_due=member.welcome_due,
        my_quota=member.quota,
        my_work_set_aside=member.set_aside_at is not None,
    )


def _resolve_ids(user: User, settings: dict[str, Any]) -> dict[str, Any]:
    """Replace the ids of the source project and the collections by their rows."""
    if "source_project" in settings:
        settings = settings | {"source_project": get_object_or_404(projects_for(user), pk=settings["source_project"])}
    if "collections" not in settings:
        return settings
    found = collections_for(user).in_bulk(settings["collections"])
    if missing := set(settings["collections"]) - set(found):
        raise Refusal(f"There is no collection {min(missing)}, or you have no access to it.")
    return settings | {"collections": list(found.values())}


class ProjectsView(APIView):
    @endpoint(ProjectInfo, many=True)
    def get(self, request: Request) -> Response:
        """List the projects that you are a member of. A site admin gets them all."""
        return reply(project_infos(signed_in(request)))

    @endpoint(ProjectInfo, body=NewProject, status=201)
    def post(self, request: Request) -> Response:
        """Create a project. Only a site admin can."""
        user = site_admin(request)
        settings = _resolve_ids(user, checked(NewProject, request.data))
        project = create_project(user, **with_chosen_part(request, settings))
        return reply(project_infos(user, pk=project.pk)[0], status=201)


class ProjectView(APIView):
    @endpoint(ProjectInfo)
    def get(self, request: Request, project_id: int) -> Response:
        """Get a project's settings and labels, and your role and progress in it."""
        project = project_for(request, project_id, ANYONE)
        return reply(project_infos(signed_in(request), pk=project.pk)[0])

    @endpoint(ProjectInfo, body=ProjectSettings)
    def patch(self, request: Request, project_id: int) -> Response:
        """Change a project's settings. When a collection is taken out, the answers to its pages stay."""
        user = signed_in(request)
        project = project_for(request, project_id, MANAGERS)
        changes = checked(ProjectSettings, request.data, partial=True)
        if "collections" in changes and not user.is_superuser:
            asked = set(changes.pop("collections"))
            if asked != set(project.collections.values_list("pk", flat=True)):
                raise PermissionDenied("Only a site admin can give a project a collection, or take one back.")
        update_project(project, **_resolve_ids(user, changes))
        return reply(project_infos(user, pk=project.pk)[0])

    @endpoint()
    def delete(self, request: Request, project_id: int) -> Response:
        """Delete a project. This is refused once it has an answer or a draft."""
        remove_project(project_for(request, project_id, MANAGERS))
        return reply()


class ProgressView(APIView):
    @endpoint(Progress)
    def get(self, request: Request, project_id: int) -> Response:
        """Count the project's pages by state, by label and by sampling strategy."""
        return reply(progress_report(project_for(request, project_id, READERS)))


routes = [
    path("", ProjectView.as_view()),
    path("progress/", ProgressView.as_view()),
]
