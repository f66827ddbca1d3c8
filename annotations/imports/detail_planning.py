"""The attributes, choices, relation labels and entities that an import would add. Nothing here writes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from annotations.imports.detail_fitting import DetailFitter
from annotations.models import Attribute, AttributeType, RelationLabel
from annotations.span_details.actions import MOST_DEFINITIONS
from annotations.span_details.choices import LONGEST_CHOICE, MOST_CHOICES
from annotations.span_details.naming import is_fit_name, tidied_name
from corpus.naming import name_key
from formats.annotated.documents import Document, Entity
from formats.annotated.metadata import ATTRIBUTE_TYPES
from formats.errors import FormatError
from formats.mentions import best_name
from formats.messages import counted, first_few

_FEW_VALUES = 5  # so few are choices even if none is repeated
_MOST_INFERRED_CHOICES = 20
_LONGEST_INFERRED_CHOICE = 40

Value = str | bool


@dataclass
class DetailPlan:
    """What is needed by some answers, and is not in the project."""

    spellings: dict[tuple[str, str], str] = field(default_factory=dict)  # the first, by noun and `name_key`
    values: dict[str, Counter[Value]] = field(default_factory=lambda: defaultdict(Counter))  # by `name_key`
    stated_types: dict[str, object] = field(default_factory=dict)  # the first that a file gives, by `name_key`
    choices: dict[Attribute, set[str]] = field(default_factory=lambda: defaultdict(set))
    mentions: dict[str, Counter[tuple[str, str]]] = field(default_factory=lambda: defaultdict(Counter))  # by link
    described: dict[str, Entity] = field(default_factory=dict)
    has_links: bool = False

    def add_answer(self, document: Document, fitter: DetailFitter) -> None:
        """Its spans must have been fitted, and its text must be that of its page."""
        stated = document.meta.get(ATTRIBUTE_TYPES)
        if isinstance(stated, dict):
            self.stated_types = {name_key(name): each for name, each in stated.items()} | self.stated_types
        for span in document.spans:
            self.has_links |= bool(span.link)
            if span.link and not fitter.has_entity(span.link):
                self.mentions[span.link][document.text[span.start : span.end], span.label] += 1
                if span.link in document.entities:
                    self.described.setdefault(span.link, document.entities[span.link])
            for name, value in span.attributes.as_dict().items():
                self._add_value(fitter.attribute_named(name), name, value)
            for name, _ in span.relations:
                if not fitter.relation_label_named(name):
                    self.spellings.setdefault((RelationLabel.noun, name_key(name)), name)

    def _add_value(self, attribute: Attribute | None, name: str, value: Value) -> None:
        if not attribute:
            self.spellings.setdefault((Attribute.noun, name_key(name)), name)
            self.values[name_key(name)][value] += 1
        elif attribute.type == AttributeType.CHOICE and not attribute.current_choice(str(value)):
            self.choices[attribute].add(str(value))

    def names_of(self, noun: str) -> list[str]:
        return sorted(name for (of, _), name in self.spellings.items() if of == noun)

    def new_attributes(self) -> list[Attribute]:
        keys = {name: name_key(name) for name in self.names_of(Attribute.noun)}
        return [_new_attribute(name, self.values[key], self.stated_types.get(key)) for name, key in keys.items()]

    def new_entities(self) -> dict[str, Entity]:
        """By link. One that no file describes is named after its mentions, and has their commonest label as type."""
        entities = {}
        for link, mentions in self.mentions.items():
            labels = Counter(label for _, label in mentions.elements())
            entity = self.described.get(link, Entity(type=labels.most_common(1)[0][0]))
            entities[link] = replace(entity, name=entity.name or best_name(words for words, _ in mentions.elements()))
        return entities

    def notes(self, links_spans: bool) -> list[str]:
        """For the import's report."""
        notes = []
        if attributes := [f"{each.name} (a {each.type})" for each in self.new_attributes()]:
            notes.append(f"New attributes, which Settings can rename: {', '.join(attributes)}")
        notes += [f"New choices of {each.name}: {', '.join(sorted(new))}" for each, new in self.choices.items()]
        if labels := self.names_of(RelationLabel.noun):
            notes.append(f"New relation labels, which Settings can rename: {', '.join(labels)}")
        if names := [entity.name for entity in self.new_entities().values()]:
            notes.append(f"New entities in the authority list: {len(names):,} ({first_few(names)})")
        if self.has_links and not links_spans:
            notes.append("Linking spans to entities is turned on, since the answers have links")
        return notes


class DetailLimits:
    """Counts what the files of one import would add, against the most that a project may have."""

    def __init__(self, fitter: DetailFitter) -> None:
        self._fitter = fitter
        self._names: set[tuple[str, str]] = set()
        self._choices: dict[Attribute, set[str]] = {}

    def add(self, needed: DetailPlan) -> None:
        """Count one file's needs. If they are past a limit, the file is refused and nothing is counted."""
        names = self._names | needed.spellings.keys()
        for table, present in ((Attribute, self._fitter.attributes), (RelationLabel, self._fitter.relation_labels)):
            if len(present) + sum(noun == table.noun for noun, _ in names) > MOST_DEFINITIONS[table]:
                own = needed.names_of(table.noun)
                raise FormatError(
                    f"it would add {counted(len(own), table.noun)} ({first_few(own)}), "
                    f"and a project may have at most {MOST_DEFINITIONS[table]}"
                )
        choices = {each: new | self._choices.get(each, set()) for each, new in needed.choices.items()}
        for attribute, new in choices.items():
            _check_choices(attribute, new)
        self._names = names
        self._choices |= choices


def _check_choices(attribute: Attribute, new: set[str]) -> None:
    too_many = len(attribute.choices) + len(new) > MOST_CHOICES
    if too_many or not all(is_fit_name(choice, LONGEST_CHOICE) for choice in new):
        raise FormatError(
            f"its values of {attribute.name} do not fit a choice, which has at most {MOST_CHOICES} values of "
            f"{LONGEST_CHOICE} characters; make {attribute.name} a text, under Settings"
        )


def _new_attribute(name: str, values: Counter[Value], stated_type: object) -> Attribute:
    """It has the type that a file states, if its values fit that. Otherwise the type is guessed from them."""
    if all(isinstance(value, bool) for value in values):
        return Attribute(name=name, type=AttributeType.FLAG)
    texts = {value if isinstance(value, str) else str(value).lower() for value in values}
    if stated_type == AttributeType.CHOICE:
        is_choice = len(texts) <= MOST_CHOICES and _are_fit_choices(texts, LONGEST_CHOICE)
    elif stated_type == AttributeType.TEXT:
        is_choice = False
    else:
        are_few = len(texts) <= _FEW_VALUES or len(texts) <= min(_MOST_INFERRED_CHOICES, values.total() / 2)
        is_choice = are_few and _are_fit_choices(texts, _LONGEST_INFERRED_CHOICE)
    if is_choice:
        return Attribute(name=name, type=AttributeType.CHOICE, choices=sorted(texts))
    return Attribute(name=name, type=AttributeType.TEXT)


def _are_fit_choices(texts: Iterable[str], longest: int) -> bool:
    return all(is_fit_name(text, longest) and text == tidied_name(text) for text in texts)
