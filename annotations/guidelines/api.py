"""Reading and publishing guidelines."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import ANYONE, MANAGERS, project_for
from annotations.guidelines import reading
from annotations.guidelines.actions import NewRule, note_guidelines_seen, publish_guidelines, rule_names
from annotations.guidelines.reading import RuleChange, RuleInfo, TextChange
from annotations.models import Project, RuleKind
from api_base.views import checked, endpoint, id_field, reply, signed_in


def _version_field(**options: object) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=10**6, **options)  # type: ignore[arg-type]


class VersionQuery(serializers.Serializer):
    version = _version_field(required=False, help_text="The version to get. By default, the latest.")
    since = _version_field(required=False, help_text="List the changes since this version.")


class SeenVersion(serializers.Serializer):
    version = _version_field()


class WrittenRule(serializers.Serializer):
    number = serializers.IntegerField(min_value=1, max_value=10**6, allow_null=True, default=None)
    label = id_field(allow_null=True, default=None)  # type: ignore[assignment]
    linking = serializers.BooleanField(default=False, help_text="It is about linking spans, rather than a label.")
    attribute = id_field(allow_null=True, default=None, help_text="The id of the attribute that it is about.")
    relation_label = id_field(allow_null=True, default=None, help_text="The id of the relation label that it is about.")
    kind = serializers.ChoiceField(RuleKind.choices)
    text = serializers.CharField(
        max_length=2000,
        error_messages={
            "blank": "It is empty. Write it, or drop it.",
            "max_length": "Shorten it to {max_length} characters.",
        },
    )
    examples = serializers.ListField(
        child=serializers.CharField(
            max_length=1000, error_messages={"max_length": "Shorten it to {max_length} characters."}
        ),
        max_length=30,
        default=list,
        error_messages={"max_length": "Keep at most {max_length}."},
    )


class WrittenRules(serializers.ListField):
    """A list of rules whose error messages say which rule is at fault."""

    def run_child_validation(self, data: list[Any]) -> list[Any]:
        try:
            return super().run_child_validation(data)
        except serializers.ValidationError as refusal:
            names = rule_names(map(_number_of, data))
            by_place: Any = refusal.detail
            named = {place: _naming(names[place], errors) for place, errors in by_place.items()}
            raise serializers.ValidationError(named) from None


def _number_of(rule: object) -> int | None:
    number = rule.get("number") if isinstance(rule, dict) else None
    return number if isinstance(number, int) else None


def _naming(name: str, errors: Any) -> list[str]:
    """Turn nested errors into sentences that each begin with the rule and the field."""
    if not isinstance(errors, dict):
        return [f"{name}: {error}" for error in errors]
    sentences = []
    for field, inner in errors.items():
        if field == "examples" and isinstance(inner, dict):
            for place, of_example in inner.items():
                sentences += _naming(f"{name}, example {place + 1}", of_example)
        else:
            sentences += _naming(name if field == "non_field_errors" else f"{name}, {field}", inner)
    return sentences


class Markdown(serializers.Serializer):
    text = serializers.CharField(max_length=100_000, allow_blank=True, default="")


class NewGuidelines(Markdown):
    base_version = _version_field(help_text="The version that you edited, or 0 if there was none.")
    rules = WrittenRules(child=WrittenRule(), max_length=500, default=list)
    note = serializers.CharField(max_length=500, allow_blank=True, default="")


@dataclass
class VersionInfo:
    version: int
    note: str
    created_at: datetime


@dataclass
class Rendered:
    html: str


@dataclass
class GuidelinesInfo:
    version: int  # 0 if there are none
    text: str
    html: str
    rules: list[RuleInfo]
    rule_changes: list[RuleChange]
    text_changes: list[TextChange]
    history: list[VersionInfo]


def _guidelines_info(project: Project, version: int | None = None, since: int = 0) -> GuidelinesInfo:
    history = [VersionInfo(*row) for row in project.guidelines.values_list("version", "note", "created_at")]
    if not history and not version:
        return GuidelinesInfo(version=0, text="", html="", rules=[], rule_changes=[], text_changes=[], history=[])
    shown = get_object_or_404(project.guidelines, version=version or history[-1].version)
    before = project.guidelines.filter(version=since).first() or shown
    return GuidelinesInfo(
        version=shown.version,
        text=shown.text,
        html=reading.as_html(shown.text),
        rules=[reading.rule_info(rule) for rule in shown.rules.all()],
        rule_changes=reading.rule_changes(before, shown),
        text_changes=reading.text_changes(before, shown),
        history=history,
    )


class GuidelinesView(APIView):
    @endpoint(GuidelinesInfo, query=VersionQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """Get the project's guidelines: the latest version, or a chosen one."""
        project = project_for(request, project_id, ANYONE)
        return reply(_guidelines_info(project, **checked(VersionQuery, request.query_params)))

    @endpoint(GuidelinesInfo, body=NewGuidelines, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Publish a new version of the guidelines. Send every rule. A rule with no number is a new one."""
        project = project_for(request, project_id, MANAGERS)
        fields = checked(NewGuidelines, request.data)
        fields["rules"] = [NewRule(**rule) for rule in fields["rules"]]
        published = publish_guidelines(project, signed_in(request), **fields)
        return reply(_guidelines_info(project, published.version), status=201)


class PreviewView(APIView):
    @endpoint(Rendered, body=Markdown)
    def post(self, request: Request, project_id: int) -> Response:
        """Show Markdown as it would look in the guidelines. Nothing is saved."""
        project_for(request, project_id, MANAGERS)
        return reply(Rendered(reading.as_html(checked(Markdown, request.data)["text"])))


class SeenView(APIView):
    @endpoint(body=SeenVersion)
    def post(self, request: Request, project_id: int) -> Response:
        """Record that you have read a version of the guidelines."""
        project = project_for(request, project_id, ANYONE)
        note_guidelines_seen(project, signed_in(request), **checked(SeenVersion, request.data))
        return reply()


routes = [
    path("guidelines/", GuidelinesView.as_view()),
    path("guidelines/preview/", PreviewView.as_view()),
    path("guidelines/seen/", SeenView.as_view()),
]
