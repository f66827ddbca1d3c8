"""Listing, finding, making and changing a project's entities."""

from dataclasses import dataclass
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import tagger_project
from annotations.authorities import descriptions
from annotations.authorities.actions import (
    add_shared_entity,
    delete_entity,
    edit_entity,
    make_entity,
    share_entities,
    waiting_to_be_shared,
)
from annotations.authorities.descriptions import LONGEST_ENTITY_NAME, Description
from annotations.authorities.visibility import EntityInfo, entities_of_links
from annotations.blindness.hidden_answers import hidden_draws
from annotations.core.access import ANYONE, LABELLERS, MANAGERS
from annotations.models import LONGEST_LINK, Entity, Project, has_had_feedback
from api_base.views import checked, endpoint, id_field, reply, signed_in
from corpus.api.library import PagingQuery
from corpus.models import Page
from entities.authorities.api.access import list_for, note_entities_seen, reads_answers
from entities.authorities.guesses import Guess, Question, guesses
from entities.authorities.reconciliation import OutsideResult, look_up
from operations.models import Operation

_MOST_LINKS = 2000


def _search_field(about: str) -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_LINK, allow_blank=True, default="", help_text=about)


class EntityQuery(PagingQuery):
    q = _search_field("Parts of a name or alias, or an outside id. Case and accents are ignored.")
    unshared = serializers.BooleanField(default=False, help_text="Only those that wait to be shared.")
    blind = serializers.BooleanField(
        default=False,
        help_text="Hide what others have made, if you may still answer a page that they have answered. "
        "An unshared entity that is shown counts as feedback on the pages that link to it.",
    )


class GuessQuery(serializers.Serializer):
    words = serializers.CharField(max_length=2000, allow_blank=True, default="", help_text="The span's words.")
    q = _search_field("What has been typed in the search.")
    label = id_field(required=False, help_text="The id of the span's label.")  # type: ignore[assignment]
    page = id_field(required=False, help_text="The id of the span's page.")
    start = serializers.IntegerField(
        min_value=0, max_value=2**31, required=False, help_text="Where the span starts on that page."
    )
    limit = serializers.IntegerField(min_value=1, max_value=50, default=12)
    blind = serializers.BooleanField(
        allow_null=True,
        default=None,
        help_text="Leave out others' unshared entities. An annotator never gets them. "
        "By default an admin gets them only on a page whose answers they have seen, as in adjudication. "
        "An unshared entity that is shown counts as feedback on the pages that link to it.",
    )


class OutsideQuery(serializers.Serializer):
    q = _search_field("The name to look up. Without it, the services are only listed.")
    service = serializers.IntegerField(min_value=0, required=False, help_text="Ask only this one.")
    type = _search_field("The id of one of that service's types.")


class Links(serializers.Serializer):
    links = serializers.ListField(child=serializers.CharField(max_length=LONGEST_LINK), max_length=_MOST_LINKS)


class EntityChanges(serializers.Serializer):
    name = serializers.CharField(max_length=LONGEST_ENTITY_NAME)
    aliases = serializers.ListField(
        child=serializers.CharField(max_length=LONGEST_ENTITY_NAME, allow_blank=True),
        max_length=descriptions.MOST_ALIASES,
        required=False,
    )
    type = serializers.CharField(
        max_length=descriptions.LONGEST_TYPE, allow_blank=True, required=False, help_text="Usually a label's name."
    )
    note = serializers.CharField(max_length=descriptions.LONGEST_NOTE, allow_blank=True, required=False)
    outside_ids = serializers.ListField(
        child=serializers.CharField(max_length=descriptions.LONGEST_OUTSIDE_ID, allow_blank=True),
        max_length=descriptions.MOST_OUTSIDE_IDS,
        required=False,
    )


class NewEntity(EntityChanges):
    homonym = serializers.BooleanField(
        default=False, help_text="It is not the entity that has this name already. It then needs a note or an id."
    )
    shared = serializers.BooleanField(default=False, help_text="Offer it to every annotator. Only admins may.")


class Sharing(serializers.Serializer):
    ids = serializers.ListField(child=id_field(), max_length=_MOST_LINKS, required=False)
    everything = serializers.BooleanField(default=False, help_text="Share all that wait, whatever `ids` says.")


@dataclass
class Authority:
    total: int
    entities: list[EntityInfo]
    unshared: int  # how many wait to be shared; 0 unless you see them all
    blind: bool  # what others have made is left out


@dataclass
class MergedLink:
    link: str
    into: str


@dataclass
class LinkedEntities:
    entities: list[EntityInfo]
    merged: list[MergedLink]  # the links that were asked for, and now stand for another


@dataclass
class EntityChanged:
    entity: EntityInfo | None
    operation: int | None  # undo it under `operations/`; null if nothing changed


@dataclass
class EntitiesShared:
    count: int
    operation: int | None


def changed(request: Request, project: Project, entity: Entity, operation: Operation | None) -> EntityChanged:
    entities = list_for(request, project, blind=False)
    (info,) = entities.infos([entity])
    note_entities_seen(entities, [info])
    return EntityChanged(info, operation.pk if operation else None)


class AuthorityView(APIView):
    @endpoint(Authority, query=EntityQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """List the project's entities by name. An annotator gets only the shared ones and their own."""
        project = tagger_project(request, project_id, ANYONE)
        query = checked(EntityQuery, request.query_params)
        blind = (
            query["blind"] and reads_answers(request, project) and hidden_draws(project, signed_in(request)).exists()
        )
        entities = list_for(request, project, blind)
        found = entities.entities(query["q"])
        waiting = waiting_to_be_shared(project)
        if query["unshared"]:
            found = found & waiting if entities.whole else found.filter(shared=False)
        shown = entities.infos(entities.by_name(found)[query["offset"] :][: query["limit"]])
        note_entities_seen(entities, shown)
        return reply(Authority(found.count(), shown, waiting.count() if entities.whole else 0, not entities.whole))

    @endpoint(EntityInfo, body=NewEntity)
    def post(self, request: Request, project_id: int) -> Response:
        """Make an entity, or get the one that has the same outside id, or the same name and type.

        Unless it is `shared`, other annotators are not offered it.
        """
        project = tagger_project(request, project_id, LABELLERS)
        fields = checked(NewEntity, request.data)
        homonym = fields.pop("homonym")
        shared = fields.pop("shared")
        if shared:
            tagger_project(request, project_id, MANAGERS)
        make = add_shared_entity if shared else make_entity
        entity = make(project, signed_in(request), Description(**fields), homonym)
        return reply(list_for(request, project, blind=not shared).infos([entity])[0])


class EntityView(APIView):
    @endpoint(EntityChanged, body=EntityChanges, shown_as=EntityInfo)
    def patch(self, request: Request, project_id: int, entity_id: int) -> Response:
        """Change an entity. Its link stays the same."""
        project = tagger_project(request, project_id, MANAGERS)
        fields = checked(EntityChanges, request.data, partial=True)
        return reply(changed(request, project, *edit_entity(project, entity_id, signed_in(request), fields)))

    @endpoint(EntityChanged)
    def delete(self, request: Request, project_id: int, entity_id: int) -> Response:
        """Delete an entity. This is refused if any answer or draft links to it."""
        project = tagger_project(request, project_id, MANAGERS)
        return reply(EntityChanged(None, delete_entity(project, entity_id, signed_in(request)).pk))


class LinkedEntitiesView(APIView):
    @endpoint(LinkedEntities, body=Links)
    def post(self, request: Request, project_id: int) -> Response:
        """Get the entities of many links at once. A link that is unknown, or that you may not see, is left out."""
        project = tagger_project(request, project_id, ANYONE)
        links = checked(Links, request.data)["links"]
        found = entities_of_links(project, signed_in(request), links, reads_answers(request, project))
        merged = [MergedLink(link, entity.link) for link, entity in sorted(found.items()) if link != entity.link]
        distinct = sorted(set(found.values()), key=lambda entity: entity.link)
        return reply(LinkedEntities(list_for(request, project, blind=True).infos(distinct), merged))


class GuessesView(APIView):
    @endpoint(Guess, query=GuessQuery, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """List the entities that a span's words may name, best first."""
        project = tagger_project(request, project_id, LABELLERS)
        query = checked(GuessQuery, request.query_params)
        pages = Page.objects.filter(book__collection__projects=project).defer("layout")
        page = get_object_or_404(pages, pk=query["page"]) if "page" in query else None
        label = project.labels.filter(pk=query["label"]).first() if "label" in query else None
        entities = list_for(request, project, _is_blind(request, project, query))
        question = Question(query["words"], query["q"], label, page, query.get("start"))
        found = guesses(entities, question, query["limit"])
        note_entities_seen(entities, found)
        return reply(found)


def _is_blind(request: Request, project: Project, query: dict[str, Any]) -> bool:
    if query["blind"] is not None:
        return bool(query["blind"])
    seen = project.draws.filter(has_had_feedback(signed_in(request).pk, draw="pk"), page=query.get("page"))
    return not seen.exists()


class OutsideView(APIView):
    @endpoint(OutsideResult, query=OutsideQuery, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """Look a name up in each of the site's reconciliation services. The list is empty if the site has none."""
        tagger_project(request, project_id, LABELLERS)
        query = checked(OutsideQuery, request.query_params)
        return reply(look_up(query["q"], query.get("service"), query["type"]))


class SharingView(APIView):
    @endpoint(EntitiesShared, body=Sharing)
    def post(self, request: Request, project_id: int) -> Response:
        """Offer entities, with all their aliases, to every annotator."""
        project = tagger_project(request, project_id, MANAGERS)
        fields = checked(Sharing, request.data)
        ids = None if fields["everything"] else fields.get("ids", [])
        count, operation = share_entities(project, signed_in(request), ids)
        return reply(EntitiesShared(count, operation.pk if operation else None))


routes = [
    path("", AuthorityView.as_view()),
    path("<int:entity_id>/", EntityView.as_view()),
    path("links/", LinkedEntitiesView.as_view()),
    path("guesses/", GuessesView.as_view()),
    path("outside/", OutsideView.as_view()),
    path("share/", SharingView.as_view()),
]
