"""The parts of a task kind, apart from `Items`, which has its own file. `task_kinds/shared` has ready-made ones."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from django.db.models import QuerySet

from annotations.core.contents import Content, NewContent
from annotations.core.snapshot import Snapshot
from annotations.models import Annotation, Draw, Project, Status
from formats.annotated.documents import Document
from formats.annotated.reading import Reading
from formats.datasets import Columns, Row
from measures.agreement_scores import AgreementScorer, Counts, Scores
from measures.dataset_statistics import DatasetStatistics
from measures.detail_scores import DetailScores
from measures.disputes import Dispute
from measures.error_rates import ErrorRates


class LabelSpec(NamedTuple):
    name: str
    key: str
    description: str
    positive: bool = False
    colour: str = "#86302a"
    region: bool = False


@dataclass(frozen=True)
class Template:
    """What a new project starts with."""

    labels: Sequence[LabelSpec] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)  # defaults for the project's fields


@dataclass(frozen=True)
class LabelRules:
    reserved_keys: str  # the workbench's own, which no label may take
    spell: Callable[[str], str]  # turns a typed name into the stored one
    fixed: bool = False  # only the keys and descriptions of the template's labels can be changed
    can_be_positive: bool = False
    can_be_regions: bool = False
    can_have_details: bool = False  # spans may have a link, attributes and relations
    keyed_by_initial: bool = False  # a new label gets its first letter as its key, if that is free


class Learner(Enum):
    """The sort of model that learns from a project's answers, and helps to choose its next pages."""

    CLASSIFIER = auto()  # of whole pages
    TAGGER = auto()  # of spans
    FINDER = auto()  # of the roles of lines, which are the names of its labels


class MachineOutput(Enum):
    """The output of a model or a ranker, which a project may hide from its annotators."""

    POEMS = auto()
    NAMES = auto()
    RANKINGS = auto()  # of the project's own queries


class Answers(Protocol):
    """An answer has up to three parts: a label, spans, and a JSON value. Any that the kind does not take is refused."""

    takes_label: bool
    takes_spans: bool
    takes_value: bool
    is_one_key_press: bool  # an answer takes one key press, so a very long time on an item is counted as a break

    @abstractmethod
    def check(self, content: NewContent, status: Status, page_id: int) -> None:
        """Raise `Refusal` if the answer is not valid. Skips and undos come here too, and gold comes as labelled."""

    @abstractmethod
    def disputes(self, answers: Sequence[Content]) -> list[Dispute]:
        """Where the answers to one item differ. There are none exactly when all are equal."""

    @abstractmethod
    def score(self, given: Content, right: Content) -> float:
        """How close a given answer is to a known one, from 0 to 1."""

    @abstractmethod
    def summary(self, answer: Content) -> str:
        """A word or two for the list of cases. Empty if the answer cannot be put so briefly."""

    def carry_value(self, value: Any, lines: Mapping[int, int], text: str) -> Any:
        """A value as it reads after new OCR. `lines` maps old line numbers to those of the new `text`.

        Only a kind whose value refers to lines need give this.
        """
        return value


@dataclass(frozen=True)
class AgreementOptions:
    """The options of an agreement report."""

    people: tuple[str, ...] = ()  # by default, everyone
    labels: tuple[str, ...] = ()  # of spans; by default, all but those of whole lines
    merge: bool = False  # treat those labels as one, and keep the outermost spans
    books: int | None = None  # how many units get a row of their own; by default, all


class Cell(NamedTuple):
    """An entry of the confusion matrix. An empty category stands for nothing marked."""

    first: str
    second: str
    edges_differ: bool = False


class Compared(NamedTuple):
    answers: dict[str, Content]  # by person, in the form in which they were counted
    counts: Counts


class AnsweredItem(NamedTuple):
    unit_id: int
    page_id: int
    answers: dict[str, Content]  # by person; there may be only one


class Agreement(Protocol):
    """Counts agreement, for example by page or by token. Each report gets an instance of its own."""

    span_labels: Sequence[str]  # the labels that the overall figures cover; empty unless spans are compared
    overall_title: str = "All labels"  # what a data card calls the `scores`
    coarse_title: str  # what a data card calls the `coarse_scores`

    @abstractmethod
    def compare(self, items: Sequence[tuple[int, dict[str, Content]]]) -> Iterable[Compared]:
        """Yield one comparison for each item, in order. An item comes as its page's id and its answers by person."""

    @abstractmethod
    def categories(self, answer: Content) -> list[str]:
        """The categories that an answer uses, each as often as it is used."""

    @abstractmethod
    def cells(self, first: Content, second: Content) -> list[Cell]:
        """What two people's answers to one item add to the confusion matrix."""

    @abstractmethod
    def scores(self, scorer: AgreementScorer) -> Scores:
        """The overall figures."""

    @abstractmethod
    def coarse_scores(self, scorer: AgreementScorer) -> Scores | None:
        """The figures with categories put together, as in poetry or not. None if the kind has no such view."""

    @abstractmethod
    def category_scores(self, scorer: AgreementScorer, category: str) -> Scores:
        """The figures of one category against all else."""

    @abstractmethod
    def left_out(self) -> dict[str, int]:
        """What `compare` has passed over so far: counts, by a description."""

    def error_rates(self, items: Iterable[AnsweredItem]) -> list[ErrorRates]:
        """Only a kind whose answers are texts need give these. The items are loaded as they are read."""
        return []

    def detail_scores(self, items: Iterable[tuple[int, dict[str, Content]]]) -> DetailScores | None:
        """Only a kind whose spans have details need give these. An item is its unit's id and its compared answers."""
        return None


Export = Callable[[Snapshot], Iterator[bytes]]


class GoldStatement(NamedTuple):
    """One thing that a gold answer says, about a stretch of text or about the whole item."""

    category: str
    start: int = 0
    end: int = 0
    words: str = ""  # what the answer says there, if that is not the page's own text
    value: str = ""  # of a link, an attribute or a relation
    shown: str = ""  # the value as a reader is shown it, which is not compared


class FileOptions(Protocol):
    """The options of a release that bear on a kind's own files."""

    @property
    def formats(self) -> list[str]: ...

    @property
    def licence(self) -> str: ...

    @property
    def images(self) -> str: ...

    @property
    def iiif_address(self) -> str: ...


class ReleaseFiles(Protocol):
    """The kind's share of a release. Shared code writes the splits, sampling, decisions, agreement and guidelines."""

    title: str  # the data card's opening words, such as "Page labels"
    gold_columns: Columns
    formats: Sequence[str]  # the formats that can be asked for, besides JSON Lines and Parquet
    file_descriptions: Mapping[str, str]  # of its other files, for the data card

    def columns_of(self, snapshot: Snapshot) -> Columns:
        """Only a kind whose gold columns depend on the project need give this."""
        return self.gold_columns

    def statistics(self, gold_files: Mapping[str, Path]) -> dict[str, DatasetStatistics]:
        """By split, from the JSON Lines just written. Only a kind whose answers tag words need give this."""
        return {}

    @abstractmethod
    def gold_fields(self, snapshot: Snapshot, draw: Draw, answer: Content) -> Row:
        """The values of the kind's own columns in one gold row."""

    @abstractmethod
    def statements(self, gold_row: Row) -> list[GoldStatement]:
        """Reads a gold row back, so that two releases can be compared."""

    @abstractmethod
    def write_answers(self, snapshot: Snapshot, answers: QuerySet[Annotation], stem: Path) -> None:
        """Write each annotator's answers. Each file's path is `stem` with a suffix, such as `.jsonl`."""

    @abstractmethod
    def write_other_files(
        self, snapshot: Snapshot, finished: Snapshot, folder: Path, options: FileOptions
    ) -> list[str]:
        """`finished` leaves out the items that still wait for an answer. Returns notes on what the files lack."""


@dataclass(frozen=True)
class ImportedFile:
    documents: list[Document]
    reading: Reading  # takes note of whatever is left out
    empty_is_done: bool  # a text with nothing marked is an answer
    trusted_labels: Collection[str]  # the project's, and those that the admin typed


# Returns the documents that suit the project, or raises `FormatError`.
Importer = Callable[[Project, ImportedFile], list[Document]]
