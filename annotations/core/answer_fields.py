"""What the requests for answers and for drafts have in common."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotations.core.limits import LONGEST_COMMENT, MOST_RELATIONS, MOST_SPANS
from annotations.models import LONGEST_LINK
from api_base.views import id_field


class PlacedLabel(serializers.Serializer):
    start = serializers.IntegerField(
        min_value=0, max_value=2**30, help_text="An offset into the page's text, in Unicode code points."
    )
    end = serializers.IntegerField(min_value=0, max_value=2**30)
    label = id_field()  # type: ignore[assignment]


class SpanRelation(serializers.Serializer):
    label = serializers.CharField(max_length=40, help_text="The name of one of the project's relation labels.")  # type: ignore[assignment]
    to = PlacedLabel(help_text="Another span of the same answer.")


@extend_schema_field({"type": "object", "additionalProperties": {"oneOf": [{"type": "string"}, {"type": "boolean"}]}})
class AttributesField(serializers.DictField):
    pass


def attributes_field(**options: Any) -> AttributesField:
    return AttributesField(help_text="By name: a choice, a text, or true for a flag.", **options)


class MarkedSpan(PlacedLabel):
    note = serializers.CharField(max_length=LONGEST_COMMENT, allow_blank=True, default="")
    unsure = serializers.BooleanField(default=False)
    text_changed = serializers.BooleanField(
        default=False, help_text="Keep it marked for a look, since its words were corrected. False clears the mark."
    )
    link = serializers.CharField(
        max_length=LONGEST_LINK, allow_blank=True, required=False, help_text="The `link` of the entity that it names."
    )
    attributes = attributes_field(required=False)
    relations = serializers.ListField(
        child=SpanRelation(), max_length=MOST_RELATIONS, required=False, help_text="Those that start from this span."
    )


def span_list(child: PlacedLabel, **options: Any) -> serializers.ListField:
    return serializers.ListField(child=child, max_length=MOST_SPANS, default=list, **options)


def value_field(**options: Any) -> serializers.JSONField:
    about = "Null, except in a kind of task whose answer is neither a label nor spans."
    return serializers.JSONField(allow_null=True, help_text=about, **options)


def text_version_field() -> serializers.IntegerField:
    about = "The `text_version` of the page that you worked on. Null means the version that you were last sent."
    return serializers.IntegerField(min_value=0, max_value=10**6, allow_null=True, default=None, help_text=about)


def _typed_text(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_COMMENT, allow_blank=True, trim_whitespace=False, **options)


class Draft(serializers.Serializer):
    base_revision = serializers.IntegerField(min_value=0, max_value=10**6, default=0)
    text_version = text_version_field()
    spans = span_list(MarkedSpan())


class ChangeOfDraft(serializers.Serializer):
    id = serializers.UUIDField(
        help_text="A new id that the client makes. A retry with the same id is applied only once."
    )
    text_version = text_version_field()
    spans = span_list(
        MarkedSpan(), help_text="Spans to add, or that have changed in anything but their place and label."
    )
    removed = span_list(PlacedLabel())
    rejected = span_list(PlacedLabel(), help_text="Suggestions that must not be offered again.")
    unrejected = span_list(PlacedLabel())
    comment = _typed_text(allow_null=True, default=None, help_text="The new comment. Null leaves the comment as it is.")
    comment_before = _typed_text(
        default="", help_text="The comment that was edited. If the draft has a different one by now, both are kept."
    )
