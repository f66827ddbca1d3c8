"""Guidelines for reading: as HTML, as Markdown, and as what changed between two versions."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from textwrap import indent

from markdown_it import MarkdownIt

from annotations.models import Guidelines, Rule, RuleKind

# Raw HTML stays text, and an image would tell another host who is reading.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")


@dataclass
class RuleInfo:
    number: int
    label: int | None
    linking: bool
    attribute: int | None
    relation_label: int | None
    kind: RuleKind
    text: str
    examples: list[str]
    html: str
    examples_html: list[str]


@dataclass
class RuleChange:
    before: RuleInfo | None
    after: RuleInfo | None


@dataclass
class TextChange:
    before_html: str
    after_html: str


def as_html(markdown: str) -> str:
    return str(_MARKDOWN.render(markdown))


def rule_info(rule: Rule) -> RuleInfo:
    html = _MARKDOWN.renderInline(rule.text) if _is_one_paragraph(rule.text) else as_html(rule.text)
    examples = [_MARKDOWN.renderInline(example) for example in rule.examples]
    return RuleInfo(
        number=rule.number,
        label=rule.label_id,
        linking=rule.linking,
        attribute=rule.attribute_id,
        relation_label=rule.relation_label_id,
        kind=RuleKind(rule.kind),
        text=rule.text,
        examples=rule.examples,
        html=html,
        examples_html=examples,
    )


def _is_one_paragraph(markdown: str) -> bool:
    return [token.type for token in _MARKDOWN.parse(markdown)] == ["paragraph_open", "inline", "paragraph_close"]


def latest_wordings(project_id: int) -> dict[int, Rule]:
    """Return the latest wording of each rule by its number, even if the rule has since been dropped."""
    rules = Rule.objects.filter(guidelines__project=project_id).order_by("guidelines__version")
    return {rule.number: rule for rule in rules}


def rule_changes(before: Guidelines, after: Guidelines) -> list[RuleChange]:
    old = {rule.number: rule_info(rule) for rule in before.rules.all()}
    new = {rule.number: rule_info(rule) for rule in after.rules.all()}
    changes = [RuleChange(old.get(number), new.get(number)) for number in sorted(old | new)]
    return [change for change in changes if change.before != change.after]


def text_changes(before: Guidelines, after: Guidelines) -> list[TextChange]:
    old = _paragraphs(before.text)
    new = _paragraphs(after.text)
    edits = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [
        TextChange(as_html("\n\n".join(old[old_start:old_end])), as_html("\n\n".join(new[new_start:new_end])))
        for tag, old_start, old_end, new_start, new_end in edits
        if tag != "equal"
    ]


def _paragraphs(markdown: str) -> list[str]:
    """Each item of a list counts as a paragraph."""
    return [part for part in re.split(r"\n\s*\n|\n(?=[-*] )", markdown) if part]


def rule_as_markdown(rule: Rule) -> list[str]:
    """Write a rule as an item of a list, with its examples under it."""
    heading = f"- **Rule {rule.number}.**"
    examples = [f"  - {' '.join(example.split())}" for example in rule.examples]
    if _is_one_paragraph(rule.text):
        return [f"{heading} {' '.join(rule.text.split())}", *examples]
    lines = [heading, "", indent(rule.text, "  "), ""]
    if examples:
        lines += ["  Examples:", *examples]  # the heading parts them from any list in the rule's text
    return lines
