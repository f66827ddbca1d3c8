import json
import tempfile
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from api_base.arguments import add_encoding_argument
from api_base.commands import reporting_encodings
from cli.annotation_files import add_reading_arguments, labels_of, mapping_of, read_all
from cli.annotators import People, annotators_source, people_of
from formats.annotated.documents import Span
from formats.annotated.parts import cut_to_parts
from formats.annotated.reading import Reading
from formats.errors import FormatError
from formats.messages import counted
from measures.agreement_scores import AgreementScorer, Counts, Scores, count_labels, count_spans, counts_of_pair
from measures.detail_scores import DetailScores, details_between_people
from measures.detail_tables import detail_notes, group_rows, relation_rows, value_rows
from measures.intervals import Estimate
from measures.shared_texts import Copies, on_one_text, shared_documents
from measures.spans import comparable_with_details

_MERGED = "merged"
_MOST_BOOKS_SHOWN = 50
_MEASURE_NAMES = {
    "span_f1": "Span F1, exact",
    "overlap_f1": "Span F1, overlapping",
    "observed": "Observed agreement",
    "fleiss": "Fleiss' kappa",
    "alpha": "Krippendorff's alpha",
    "ac1": "Gwet's AC1",
}


@dataclass
class Comparison:
    """What is compared: spans or page labels, which labels, and whether they are merged into one."""

    of_spans: bool
    labels: list[str]
    merge: bool

    def count(self, copies: Copies, reading: Reading) -> tuple[Counts, dict[str, set[Span]]]:
        """The counts of one text, and each person's spans on it with their details."""
        if not self.of_spans:
            return count_labels({person: each.page_label for person, each in copies.items()}), {}
        shared = on_one_text(copies, reading)
        merged_label = _MERGED if self.merge else ""
        spans = {}
        for person, theirs in shared.spans.items():
            wanted = [span for span in theirs if span.label in self.labels]
            spans[person] = comparable_with_details(wanted, shared.text, merged_label)
        return count_spans(spans, shared.tokens), spans

    def scores(self, scorer: AgreementScorer, label: str = "") -> Scores:
        labels = [label] if label else self.labels
        if self.of_spans:
            return scorer.span_scores([_MERGED] if self.merge else labels)
        return scorer.label_scores(lambda given: given in labels and (self.merge or given))


class Command(BaseCommand):
    help = (
        "Measure how far annotators agree. Give a file or folder for each annotator, or one that holds the work of "
        "several."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("sources", nargs="+", metavar="FILE", type=Path, help="a file, folder, ZIP or release")
        parser.add_argument("--labels", action="append", default=[], metavar="L,L", help="count only these labels")
        parser.add_argument(
            "--merge", action="store_true", help="treat the labels as one, and keep only the outermost spans"
        )
        add_reading_arguments(parser)
        add_encoding_argument(parser)
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *_: Any, **options: Any) -> None:
        reading = Reading(mapping_of(options["map"]), columns=options["column"])
        try:
            with tempfile.TemporaryDirectory() as scratch, reporting_encodings(self, options["encoding"]):
                sources = [annotators_source(each, Path(scratch, str(n))) for n, each in enumerate(options["sources"])]
                read = read_all(self, sources, reading, options["from"])
                cut = [{path: list(cut_to_parts(found, reading)) for path, found in files.items()} for files in read]
                people = people_of(options["sources"], cut, reading)
        except FormatError as error:
            raise CommandError(str(error)) from error
        comparison = _comparison(people, labels_of(options["labels"]), options["merge"], reading)
        if not (shared := shared_documents(people, reading)):
            raise CommandError(f"{', '.join(people)}: no two of them have the same text")

        compared = [comparison.count(copies, reading) for copies in shared]
        pages = [counts for counts, _ in compared]
        books = [str(first.meta.get("book") or first.name) for first, *_ in map(dict.values, shared)]
        scorer = AgreementScorer(pages, books)
        overall = comparison.scores(scorer)
        by_label = {} if comparison.merge else {label: comparison.scores(scorer, label) for label in comparison.labels}
        by_pair = _scores_by_pair(comparison, sorted(people), shared, pages, books)
        by_book = _scores_by_book(comparison, pages, books)
        spans = [(book, by_person) for book, (_, by_person) in zip(books, compared, strict=True)]
        details = details_between_people(spans, one_list_of_ids=False)

        if options["json"]:
            report = {
                "overall": asdict(overall),
                "pairs": [{"first": a, "second": b, "scores": asdict(each)} for (a, b), each in by_pair.items()],
                "labels": [{"name": label, "scores": asdict(each)} for label, each in by_label.items()],
                "books": [{"name": book, "scores": asdict(each)} for book, each in by_book.items()],
            }
            if details:
                report["details"] = asdict(details)
            self.stdout.write(json.dumps(_headline(list(by_pair.values())) | report | {"notes": reading.notes}))
        else:
            for note in reading.notes:
                self.stderr.write(note, style_func=str)
            self._print(overall, {" and ".join(pair): each for pair, each in by_pair.items()}, by_label, by_book)
            if details:
                self.stdout.write("\n".join(["", *_detail_lines(details)]))

    def _print(self, overall: Scores, *breakdowns: dict[str, Scores]) -> None:
        kappa = "Token kappa" if overall.span_f1 else "Cohen's kappa"
        for field, name in ({"cohen": kappa} | _MEASURE_NAMES).items():
            if found := getattr(overall, field):
                self.stdout.write(f"{name:<22}{_in_words(found)}")
        if overall.cohen.no_interval:
            self.stdout.write(f"No intervals are given: {overall.cohen.no_interval}.")
        for rows in breakdowns:
            if len(rows) < 2:
                continue
            self.stdout.write("")
            for name, scores in rows.items():
                f1 = f"; span F1 {_in_words(scores.span_f1)}" if scores.span_f1 else ""
                self.stdout.write(f"{name}: kappa {_in_words(scores.cohen)}{f1}")


def _detail_lines(details: DetailScores) -> Iterator[str]:
    for name, row in value_rows(details).items():
        figures = f"observed {_in_words(row.observed)}; kappa {_in_words(row.kappa)}"
        yield f"{name} ({counted(row.spans, 'span')}): {figures}"
    for name, relations, score in relation_rows(details):
        yield f"{name} ({counted(relations, 'relation')}): F1 {_in_words(score.f1)}"
    for name, spans, score in group_rows(details):
        yield f"Groups by {name} ({counted(spans, 'span')}): F1 {_in_words(score.f1)}"
    yield from detail_notes(details)


def _scores_by_pair(
    comparison: Comparison, people: list[str], shared: Sequence[Copies], pages: list[Counts], books: list[str]
) -> dict[tuple[str, str], Scores]:
    """Each pair is scored on the texts that both have. A pair that shares none is left out."""
    by_pair = {}
    for pair in combinations(people, 2):
        if places := [place for place, copies in enumerate(shared) if set(pair) <= set(copies)]:
            counts = [counts_of_pair(pages[place], pair) for place in places]
            by_pair[pair] = comparison.scores(AgreementScorer(counts, [books[place] for place in places]))
    return by_pair


def _scores_by_book(comparison: Comparison, pages: list[Counts], books: list[str]) -> dict[str, Scores]:
    pages_of = defaultdict(list)
    for book, page in zip(books, pages, strict=True):
        pages_of[book].append(page)
    if len(pages_of) > _MOST_BOOKS_SHOWN:
        return {}
    return {book: comparison.scores(AgreementScorer(its_pages)) for book, its_pages in pages_of.items()}


def _headline(pairs: Sequence[Scores]) -> dict[str, float | None]:
    """The main figures: unweighted means over the pairs of annotators."""

    def mean(estimates: Iterable[Estimate | None]) -> float | None:
        defined = [each.value for each in estimates if each and each.value is not None]
        return fmean(defined) if defined else None

    kappa = mean(pair.cohen for pair in pairs)
    if pairs[0].span_f1:
        return {"token_kappa": kappa, "span_f1": mean(pair.span_f1 for pair in pairs)}
    return {"token_kappa": None, "span_f1": None, "kappa": kappa}


def _in_words(found: Estimate) -> str:
    if found.value is None:
        return f"undefined: {found.undefined}"
    interval = "" if found.low is None else f" (95%: {found.low:z.3f} to {found.high:z.3f})"
    return f"{found.value:z.3f}{interval}" + (f", {found.band}" if found.band else "")


def _comparison(people: People, wanted: list[str], merge: bool, reading: Reading) -> Comparison:
    documents = [document for theirs in people.values() for document in theirs]
    spans = [span for document in documents for span in document.spans]
    of_spans = bool(spans) or not all(document.page_label for document in documents)
    found = sorted({span.label for span in spans} if of_spans else {document.page_label for document in documents})
    if not wanted:
        entities = sorted({span.label for span in spans if not span.region}) or found
        reading.note("Labels of whole lines left out; --labels can name them", len(found) - len(entities))
        return Comparison(of_spans, entities, merge)
    spellings = {label.casefold(): label for label in found}
    labels = [label if label in found else spellings.get(label.casefold(), label) for label in wanted]
    for label in labels:
        if label not in found:
            reading.note(f"Labels asked for that no file has ({label}; they have {', '.join(found) or 'none'})")
    return Comparison(of_spans, list(dict.fromkeys(labels)), merge)
