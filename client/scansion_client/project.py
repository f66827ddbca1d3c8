"""A project: giving it texts, suggestions and batches, and reading its results."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from scansion_client import columns, suggestions
from scansion_client.agreement import Grouping, agreement_frame
from scansion_client.connection import Connection, Row
from scansion_client.errors import ScansionError, warn
from scansion_client.frames import Columns, frame, span_rows
from scansion_client.jobs import Job, JobStatus, import_job
from scansion_client.lookup import as_list, book_id, find
from scansion_client.rows import Rows, Texts, answer_files, text_files
from scansion_client.uploads import FilePath, Files, upload


@dataclass(frozen=True)
class Batch:
    """A batch as it was dealt. `Project.batches` follows its progress."""

    id: int
    name: str
    pages: int
    overlapped: int  # the pages that go to more than one person


class Project:
    """Get one from `Site.project` or `Site.create_project`."""

    def __init__(self, connection: Connection, info: Row) -> None:
        self.id: int = info["id"]
        self.name: str = info["name"]
        self.kind: str = info["kind"]
        self._connection = connection
        self._path = f"projects/{self.id}"

    def __repr__(self) -> str:
        return f"<Project {self.id}: {self.name!r}, of the kind {self.kind}>"

    @property
    def url(self) -> str:
        """Where a browser opens it."""
        return f"{self._connection.address}/{self._path}"

    def labels(self) -> list[str]:
        """The names of the labels that annotators are offered."""
        labels = self._get("")["labels"]
        return [label["name"] for label in labels if not label["archived"] and not label["merged_into"]]

    def add_labels(self, names: str | Iterable[str]) -> None:
        """A label that the project has already stays as it is."""
        for name in as_list(names):
            self._connection.post(f"{self._path}/labels/", {"name": name}, repeatable=True)

    def members(self) -> pd.DataFrame:
        return frame(self._get("members/"), columns.MEMBERS)[list(columns.MEMBERS)]

    def invite(self, role: Literal["annotator", "researcher", "admin"] = "annotator") -> str:
        """Make a link with which one person can join."""
        return str(self._connection.post(f"{self._path}/invitations/", {"role": role})["link"])

    def add_texts(self, texts: Texts, *, name: str = "texts", wait: bool = True) -> Job:
        """Add texts to be labelled, in a page or span project. A text that it has already is not added again.

        A list of texts becomes one book called `name`. In a dict, each key names a book of one text. A frame, or a
        list of dicts, needs `text`, and may have `book`, `leaf` and `name`.
        """
        return self._import("Adding texts", text_files(texts, name), {"format": "jsonl"}, wait)

    def import_answers(
        self, answers: Rows | FilePath, *, made_by: Literal["people", "machine"], wait: bool = True, **options: Any
    ) -> Job:
        """Import answers that were made elsewhere. A machine's never enter gold or agreement.

        Give rows as for `push_suggestions`, each with its `annotator`, or a file or folder in any format that the
        site reads. The `options` are those of the API, such as `annotator`, `mapping` and `format`.
        """
        return self._import("Importing answers", answer_files(answers, "answers"), options | {"made_by": made_by}, wait)

    def _import(self, title: str, files: Files, options: Row, wait: bool) -> Job:
        body = options | {"upload": upload(self._connection, files)}
        started = self._connection.post(f"{self._path}/imports/", body)
        return import_job(self._connection, title, started, wait, has_answers="made_by" in options)

    def push_suggestions(self, predictions: Rows | FilePath, *, name: str, wait: bool = True, **settings: Any) -> Job:
        """Offer a model's predictions to annotators. They replace any that were pushed under the same `name`.

        In a span project, a row has a page's `text` and its `spans`, each as (start, end, label). In a page project,
        it has a `label`, with the page's `text` or its `book` and `leaf`. A file or folder will do too, with the
        `settings` `format`, `encoding` and `mapping`.
        """
        job = suggestions.push(self._connection, self._path, name, answer_files(predictions, "suggestions"), settings)
        return job.wait() if wait else job

    def deal_batch(
        self,
        name: str,
        people: str | Iterable[str | int],
        *,
        pages: int | None = None,
        overlap_share: float = 0,
        due: datetime.date | str | None = None,
        **options: Any,
    ) -> Batch:
        """Assign pages to members, who are given by name or id. `overlap_share` of the pages go to two of them.

        The project's sampling chooses the `pages`, unless you give a `filter`, such as `{"book": "walden"}`, or a
        `list_text`, such as "walden, 12-20". The other `options` are those of the API.
        """
        members = self._get("members/")
        ids = [find(members, person, "member")["id"] for person in as_list(people)]
        source = "mix"
        if "filter" in options:
            source = "filter"
            if label := options["filter"].get("label"):
                options["filter"] = options["filter"] | {"label": self._label_id(label)}
        elif "list_text" in options or "page_ids" in options:
            source = "list"
        if isinstance(due, datetime.datetime):  # such as a Timestamp of pandas
            due = due.date()
        body = {"name": name, "source": source, "people": ids, "pages": pages, "overlap_share": overlap_share}
        batch = self._connection.post(f"{self._path}/batches/", body | {"due": due} | options)
        if pages and batch["pages"] < pages:
            warn(f"The batch has only {batch['pages']:,} of the {pages:,} pages that you asked for.")
        return Batch(batch["id"], batch["name"], batch["pages"], batch["overlapped"])

    def batches(self) -> pd.DataFrame:
        """A row for each batch, with how many of its answers are `labelled`, `skipped` and `left`."""
        rows = (batch | batch["headway"] for batch in self._get("batches/"))
        return frame(rows, columns.BATCHES)[list(columns.BATCHES)]

    def answers(self) -> pd.DataFrame:
        """A row for each page and each person who labelled or skipped it, with their latest answer.

        Reading answers is feedback: what you answer to those pages afterwards is left out of agreement.
        """
        return frame(self._answer_rows(), self._tables.answers)

    def spans(self) -> pd.DataFrame:
        """A row for each span in `answers`. A page on which nothing was marked has none. This is feedback too."""
        self._need_spans()
        return frame(span_rows(self._answer_rows(), columns.PAGE_OF_SPAN), columns.SPANS)

    def gold(self, **options: bool) -> pd.DataFrame:
        """A row for each page with a settled answer, as a release made now would have them. This is feedback too.

        The `options` are a release's: `singles`, `unfinished` and `keep_reprints`. `split` is missing until a release
        or a training has fixed it.
        """
        return frame(self._gold_rows(options), self._tables.gold)

    def gold_spans(self, **options: bool) -> pd.DataFrame:
        """A row for each span in `gold`."""
        self._need_spans()
        return frame(span_rows(self._gold_rows(options), columns.PAGE_OF_GOLD_SPAN), columns.GOLD_SPANS)

    def left_out_of_gold(self, **options: bool) -> dict[str, int]:
        """Count the answered pages that `gold` lacks, by the reason, such as disputed."""
        return dict(self._get("releases/preview/", **options)["left_out"])

    def agreement(
        self,
        by: Grouping = "overall",
        *,
        people: Iterable[str] = (),
        labels: Iterable[str] = (),
        merge: bool = False,
    ) -> pd.DataFrame:
        """A row for each `measure`, such as cohen for Cohen's kappa, with its `value` and its 95% interval.

        Where either is missing, `note` says why. `by` gives the rows for each pair, label, book or period, or for the
        random sample alone. `people` and `labels` narrow the comparison, and `merge` treats those span labels as one.
        """
        books = None if by == "book" else 0  # their rows take the longest
        report = self._get("agreement/", people=as_list(people), labels=as_list(labels), merge=merge, books=books)
        return agreement_frame(report, by)

    def names(self, *, label: str | None = None, blind: bool = True, wait: bool = True, **filters: Any) -> pd.DataFrame:
        """A span project's index of names: a row for each, the commonest first.

        It first waits for the index to be brought up to date. With `blind`, the pages that you may still answer are
        left out, with a warning. The `filters` are those of the API, such as `book`, `decade` and `q`.
        """
        return self._from_index("names", columns.NAMES, label, blind, wait, filters)

    def mentions(
        self, *, label: str | None = None, blind: bool = True, wait: bool = True, **filters: Any
    ) -> pd.DataFrame:
        """A row for each mention of the `names`, with the words before and after it."""
        return self._from_index("mentions", columns.MENTIONS, label, blind, wait, filters)

    def _from_index(
        self, table: str, its_columns: Columns, label: str | None, blind: bool, wait: bool, filters: Row
    ) -> pd.DataFrame:
        self._need_spans()
        query = filters | {"blind": blind}
        if label is not None:
            query["label"] = self._label_id(label)
        if "book" in query:
            query["book"] = book_id(self._connection, self._get("")["collections"], query["book"])
        if wait:
            self._connection.post(f"{self._path}/names/index/", repeatable=True)
            Job(self._connection, "Indexing names", self._indexing_status).wait()
        if blind and (hidden := self._get("names/index/")["hidden_pages"]):
            warn(f"Pages left out, since you may still answer them: {hidden:,}. To see them, give blind=False.")
        return frame(self._connection.json_lines(f"{self._path}/names/export/{table}.jsonl", **query), its_columns)

    def _label_id(self, label: str | int) -> int:
        standing = [each for each in self._get("")["labels"] if not each["merged_into"]]
        return int(find(standing, label, "label")["id"])

    def _indexing_status(self) -> JobStatus:
        job = self._get("names/index/")["updating"]
        return JobStatus.of(job) if job else JobStatus("done", progress=1)

    def _get(self, route: str, **query: Any) -> Any:
        return self._connection.get(f"{self._path}/{route}", **query)

    @property
    def _tables(self) -> columns.KindTables:
        if self.kind not in columns.KINDS:
            raise ScansionError(f"This client cannot read a project of the kind {self.kind}. Install a newer one.")
        return columns.KINDS[self.kind]

    def _answer_rows(self) -> list[Row]:
        return self._connection.json_lines(f"{self._path}/export/{self._tables.export}")

    def _gold_rows(self, options: dict[str, bool]) -> list[Row]:
        return self._connection.json_lines(f"{self._path}/gold.jsonl", **options)

    def _need_spans(self) -> None:
        if self.kind != "span":
            raise ScansionError(f"Only a span project has spans and names, and this is a {self.kind} project.")
