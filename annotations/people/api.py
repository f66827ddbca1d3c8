"""A project's members and invitations."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import MANAGERS, READERS, project_for
from annotations.models import Invitation, Membership, Role, imported_names
from annotations.people.invitations import invite, open_invitations
from annotations.people.members import update_member
from annotations.people.setting_aside import SetAsideEffects, bring_work_back, effects_of_setting_aside, set_work_aside
from api_base.views import checked, endpoint, id_field, public_link, reply, signed_in


class NewInvitation(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices)
    author = id_field(
        required=False, help_text="The id of an imported member, whose work the new account will take over."
    )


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
    decided: int  # items whose present gold they decided
    can_sign_in: bool  # an imported author cannot until invited, nor can a disabled account
    imported: bool  # it holds imported work that nobody has claimed
    withdrawn: bool  # an imported author whose answers were all taken back
    site_admin: bool  # and so an admin here, who cannot be removed
    set_aside: bool  # their work does not count, and they cannot label


@dataclass
class InvitationInfo:
    id: int
    role: Role
    expires_at: datetime
    created_by: str
    author: str  # the imported author whose work comes with it, if any


@dataclass
class InvitationLink(InvitationInfo):
    link: str


def _member_info(member: Membership, names: dict[str, str], decided: dict[int, int]) -> MemberInfo:
    user = member.user
    return MemberInfo(
        id=member.pk,
        username=user.username,
        name=names.get(user.username, user.username),
        role=Role.ADMIN if user.is_superuser else Role(member.role),
        active=member.active or user.is_superuser,
        labelled=member.labelled,
        skipped=member.skipped,
        decided=decided.get(member.user_id, 0),
        can_sign_in=user.is_active,
        imported=member.stand_in,
        withdrawn=member.withdrawn,
        site_admin=user.is_superuser,
        set_aside=member.set_aside_at is not None,
    )


def _invitation_info(invitation: Invitation) -> InvitationInfo:
    author = invitation.claims.imported_as if invitation.claims else ""
    return InvitationInfo(
        id=invitation.pk,
        role=Role(invitation.role),
        expires_at=invitation.expires_at,
        created_by=str(invitation.created_by),
        author=author,
    )


class MembersView(APIView):
    @endpoint(MemberInfo, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """List the project's members and their roles."""
        project = project_for(request, project_id, READERS)
        members = project.memberships.select_related("user").order_by("-active", "user__username")
        names = imported_names(members)
        decided = dict(project.draws.filter(gold__isnull=False).values_list("gold__decided_by").annotate(Count("pk")))
        return reply([_member_info(each, names, decided) for each in members])


class MemberView(APIView):
    @endpoint(body=MemberChanges, shown_as=MemberInfo)
    def patch(self, request: Request, project_id: int, member_id: int) -> Response:
        """Change a member's role, or remove or restore them.

        A removed member loses access, and their invitations stop working. Their work stays, and still counts.
        """
        member = get_object_or_404(project_for(request, project_id, MANAGERS).memberships, pk=member_id)
        update_member(member, **checked(MemberChanges, request.data, partial=True))
        return reply()


class SetAsideView(APIView):
    @endpoint(SetAsideEffects)
    def get(self, request: Request, project_id: int, member_id: int) -> Response:
        """Count what setting a member's work aside would affect."""
        member = get_object_or_404(project_for(request, project_id, MANAGERS).memberships, pk=member_id)
        return reply(effects_of_setting_aside(member))

    @endpoint()
    def post(self, request: Request, project_id: int, member_id: int) -> Response:
        """Set aside all of a member's answers and decisions, and offer their items to others. Nothing is deleted."""
        set_work_aside(get_object_or_404(project_for(request, project_id, MANAGERS).memberships, pk=member_id))
        return reply()

    @endpoint()
    def delete(self, request: Request, project_id: int, member_id: int) -> Response:
        """Bring back a member's work that was set aside."""
        bring_work_back(get_object_or_404(project_for(request, project_id, MANAGERS).memberships, pk=member_id))
        return reply()


class InvitationsView(APIView):
    @endpoint(InvitationInfo, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """List the invitations for one person that can still be used, and who made each."""
        project = project_for(request, project_id, MANAGERS)
        unused = open_invitations().filter(project=project, cohort=None).order_by("pk")
        return reply([_invitation_info(each) for each in unused.select_related("created_by", "claims")])

    @endpoint(InvitationLink, body=NewInvitation, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Make an invitation link. It is shown only now, and works once, for as long as you are an admin here."""
        project = project_for(request, project_id, MANAGERS)
        wanted = checked(NewInvitation, request.data)
        imported = project.memberships.filter(stand_in=True, active=True)
        author = get_object_or_404(imported, pk=wanted["author"]) if "author" in wanted else None
        role = Role(author.role if author else wanted["role"])
        api_token = getattr(request.auth, "pk", None)
        invitation, token = invite(project, role, author, signed_in(request), api_token)
        link = public_link(request, f"join/{token}")
        return reply(InvitationLink(**vars(_invitation_info(invitation)), link=link), status=201)


class InvitationView(APIView):
    @endpoint()
    def delete(self, request: Request, project_id: int, invitation_id: int) -> Response:
        """Withdraw an invitation, so that its link stops working."""
        project = project_for(request, project_id, MANAGERS)
        get_object_or_404(open_invitations(), project=project, pk=invitation_id).delete()
        return reply()


routes = [
    path("members/", MembersView.as_view()),
    path("members/<int:member_id>/", MemberView.as_view()),
    path("members/<int:member_id>/set-aside/", SetAsideView.as_view()),
    path("invitations/", InvitationsView.as_view()),
    path("invitations/<int:invitation_id>/", InvitationView.as_view()),
]
