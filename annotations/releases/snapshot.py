"""The project as it was when a release was asked for: noted then, and read back when a worker writes the release.

Answers, gold and guidelines only grow, so the last id of each is enough. What can change in place is copied. Changes
that are too large to copy, such as a merge of labels, are refused until the release is written.
"""

import re
from collections.abc import Iterable
from copy import copy
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.adjudication.cases import unfinished_draws
from annotations.authorities.uses import linked_gold_spans, linked_spans
from annotations.core.items import items_of
from annotations.core.snapshot import Snapshot
from annotations.models import WORK, Annotation, Attribute, Label, Project, RelationLabel, Release
from annotations.span_details.replies import attribute_info, relation_label_info
from corpus.models import Book, Collection, TextVersion
from corpus.text_versions.pinning import PinnedVersions
from formats.annotated.documents import Entity

Moment = dict[str, Any]

AUTHORITY_LIST = "entities"  # its key in a moment
_LABEL_FIELDS = ("id", "name", "description", "positive", "region", "archived", "merged_into_id")


def note_moment(project: Project, pseudonyms: bool) -> Moment:
    """Record the project's present state, as JSON. Needs the project's lock."""
    now = Snapshot.of(project, pseudonyms)
    members = project.memberships.values_list("user", "user__username")
    corrected = project.draws.filter(Exists(TextVersion.objects.filter(page=OuterRef("page"))))
    return {
        "annotation": now.last_annotation,
        "gold": now.last_gold,
        "guidelines": project.guidelines_version,
        "project": {"name": project.name, "target": project.target},
        "labels": [{name: getattr(label, name) for name in _LABEL_FIELDS} for label in now.labels.values()],
        "names": {str(user): now.author_name(username) for user, username in members},
        "people_set_aside": project.memberships.exclude(set_aside_at=None).count(),
        "unfinished_draws": sorted(unfinished_draws(project)),
        "text_versions": {str(page): version for page, version in corrected.values_list("page", "page__text_version")},
        "random_sample_end": now.random_sample_end,
        **items_of(project).note_moment(project),
        **(_note_details(now) if now.has_details else {}),
    }


def _note_details(now: Snapshot) -> Moment:
    """An unshared entity that is linked only in a draft or in practice is no part of the dataset."""
    project = now.project
    in_answers = linked_spans(project).filter(link=OuterRef("link"), annotation__task__trial=WORK)
    in_gold = linked_gold_spans(project).filter(link=OuterRef("link"))
    entities = project.entities.standing().filter(Q(shared=True) | Exists(in_answers) | Exists(in_gold))
    listed = entities.order_by("name_key", "link")
    return {
        "attributes": [asdict(attribute_info(each)) for each in now.attributes],
        "relation_labels": [asdict(relation_label_info(each)) for each in now.relation_labels],
        AUTHORITY_LIST: [[each.link, vars(now.described(each))] for each in listed.iterator()],
    }


@dataclass(frozen=True)
class ReleaseSnapshot(Snapshot):
    held_out_books: frozenset[str] = frozenset()  # including those that this release is the first to hold out
    without_draws: frozenset[int] = frozenset()

    @classmethod
    def of_release(cls, release: Release, pseudonyms: bool) -> "ReleaseSnapshot":
        moment = release.moment
        if "labels" not in moment:  # an earlier version queued it, and noted only the ids
            moment = note_moment(release.project, pseudonyms) | moment | {"unfinished_draws": None, "text_versions": {}}
        project = copy(release.project)
        project.name = moment["project"]["name"]
        project.target = moment["project"]["target"]
        unfinished = moment["unfinished_draws"]
        return cls(
            project=project,
            last_annotation=moment["annotation"],
            last_gold=moment["gold"],
            labels={fields["id"]: Label(project=project, **fields) for fields in moment["labels"]},
            pseudonyms=pseudonyms,
            taken_at=release.created_at,
            unfinished_draws=None if unfinished is None else frozenset(unfinished),
            moment=moment,
            text_versions=PinnedVersions(
                {int(page): number for page, number in moment.get("text_versions", {}).items()}
            ),
        )

    def answers(self, **among: bool) -> QuerySet[Annotation]:
        return super().answers(**among).exclude(task__draw__in=self.without_draws)

    @cached_property
    def attributes(self) -> list[Attribute]:
        return [Attribute(**fields) for fields in self.moment.get("attributes", ())]

    @cached_property
    def relation_labels(self) -> list[RelationLabel]:
        return [RelationLabel(**fields) for fields in self.moment.get("relation_labels", ())]

    @cached_property
    def has_details(self) -> bool:
        return AUTHORITY_LIST in self.moment

    @cached_property
    def authority_list(self) -> dict[str, Entity]:
        """By link."""
        return {
            link: Entity(**fields | {name: tuple(fields[name]) for name in ("aliases", "outside_ids")})
            for link, fields in self.moment.get(AUTHORITY_LIST, ())
        }

    def entities(self, links: Iterable[str]) -> dict[str, Entity]:
        return {link: self.authority_list[link] for link in links if link in self.authority_list}

    @cached_property
    def random_sample_end(self) -> int:
        return int(self.moment["random_sample_end"])

    @cached_property
    def held_out(self) -> set[int]:
        return set(Book.objects.filter(identifier__in=self.held_out_books).values_list("pk", flat=True))

    @cached_property
    def _names_then(self) -> dict[str, str]:
        """A cache of each author's name in the release, by their present username."""
        return {}

    def author_name(self, username: str) -> str:
        if username not in self._names_then:
            user = User.objects.filter(username=username).values_list("pk", flat=True).first()
            self._names_then[username] = self.moment["names"].get(str(user)) or super().author_name(username)
        return self._names_then[username]

    @cached_property
    def imported_collections(self) -> set[str]:
        """The names of the collections of imported texts.

        Their books are named after files, and so perhaps after people.
        """
        texts = Project.objects.filter(texts__isnull=False).values("texts")
        return set(Collection.objects.filter(pk__in=texts).values_list("name", flat=True))

    @cached_property
    def _spellings(self) -> list[tuple[str, str]]:
        """Each name that a member has had, as a pattern, with their pseudonym. The longest come first."""
        pseudonyms = {}
        for member in self.project.memberships.select_related("user"):
            for name in (member.user.username, member.imported_as):
                if any(map(str.isalpha, name)):  # a bare number names nobody, and would match leaves and years
                    words = re.findall(r"[^\W_]+", name)
                    pseudonyms[r"[\W_]*".join(words)] = member.pseudonym
        return sorted(pseudonyms.items(), key=lambda each: len(each[0]), reverse=True)

    @cached_property
    def _any_name(self) -> re.Pattern[str]:
        """A pattern with a group for each spelling. It finds Ann Lee in `ann_lee2`, but not Ann in `annals`."""
        groups = "|".join(f"({spelling})" for spelling, _ in self._spellings)
        return re.compile(rf"(?<![^\W_])(?:{groups})(?![^\W\d_])", re.IGNORECASE)

    def text_name(self, collection: str, name: str) -> str:
        if not self.pseudonyms or collection not in self.imported_collections or not self._spellings:
            return name
        return self._any_name.sub(self._pseudonym_for, name)

    def _pseudonym_for(self, found: re.Match[str]) -> str:
        assert found.lastindex
        _, pseudonym = self._spellings[found.lastindex - 1]
        return pseudonym
