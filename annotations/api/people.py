"""A project's members and invitations."""

from dataclasses import dataclass
from datetime import datetime

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.access import MANAGERS, READERS, project_for
from annotations.actions.people import invite, open_invitations, update_member
from annotations.actions.withdrawal import withdraw_imported_answers
from annotations.models import Role
from annotations.models.people import imported_names
from api_base.views import checked, endpoint, id_field, public_link, reply


class NewInvitation(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices)
    author = id_field(required=False, help_text="An imported member, whose work the new account takes over.")


class MemberChanges(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices)
    active = serializers.BooleanField()


@dataclass
class MemberInfo:
    id: int
    username: str
    name: str  # as reports and exports have it
    role: Role
    active: bool
    labelled: int
    skipped: int
    can_sign_in: bool  # an imported author cannot, until invited


@dataclass
class InvitationInfo:
    id: int
    role: Role
    expires_at: datetime


@dataclass
class InvitationLink(InvitationInfo):
    link: str


class MembersView(APIView):
    @endpoint(MemberInfo, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """The project's people, and their roles."""
        project = project_for(request, project_id, READERS)
        members = project.memberships.select_related("user").order_by("-active", "user__username")
        names = imported_names(members)
        return reply(
            [
                MemberInfo(
                    each.pk,
                    each.user.username,
                    names.get(each.user.username, each.user.username),
                    Role(each.role),
                    each.active,
                    each.labelled,
                    each.skipped,
                    each.user.is_active,
                )
                for each in members
            ]
        )


class MemberView(APIView):
    @endpoint(body=MemberChanges)
    def patch(self, request: Request, project_id: int, member_id: int) -> Response:
        """Someone made inactive loses access; their work stays, and still counts."""
        member = get_object_or_404(project_for(request, project_id, MANAGERS).memberships, pk=member_id)
        update_member(member, **checked(MemberChanges, request.data, partial=True))
        return reply()


class MemberAnswersView(APIView):
    @endpoint()
    def delete(self, request: Request, project_id: int, member_id: int) -> Response:
        """Withdraw all the answers of an imported author who cannot sign in."""
        members = project_for(request, project_id, MANAGERS).memberships
        withdraw_imported_answers(get_object_or_404(members, pk=member_id))
        return reply()


class InvitationsView(APIView):
    @endpoint(InvitationInfo, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """Those that can still be used."""
        unused = open_invitations().filter(project=project_for(request, project_id, MANAGERS)).order_by("pk")
        return reply([InvitationInfo(each.pk, Role(each.role), each.expires_at) for each in unused])

    @endpoint(InvitationLink, body=NewInvitation, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """The link works once, and is shown only now."""
        project = project_for(request, project_id, MANAGERS)
        wanted = checked(NewInvitation, request.data)
        imported = project.memberships.filter(stand_in=True, active=True)
        author = get_object_or_404(imported, pk=wanted["author"]) if "author" in wanted else None
        role = Role(author.role if author else wanted["role"])
        invitation, token = invite(project, role, author)
        link = public_link(request, f"join/{token}")
        return reply(InvitationLink(invitation.pk, role, invitation.expires_at, link), status=201)


class InvitationView(APIView):
    @endpoint()
    def delete(self, request: Request, project_id: int, invitation_id: int) -> Response:
        """Its link stops working."""
        project = project_for(request, project_id, MANAGERS)
        get_object_or_404(open_invitations(), project=project, pk=invitation_id).delete()
        return reply()


routes = [
    path("members/", MembersView.as_view()),
    path("members/<int:member_id>/", MemberView.as_view()),
    path("members/<int:member_id>/answers/", MemberAnswersView.as_view()),
    path("invitations/", InvitationsView.as_view()),
    path("invitations/<int:invitation_id>/", InvitationView.as_view()),
]
