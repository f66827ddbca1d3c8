"""What models found in a book: by tagging it here, or in answers that were imported as a machine's."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from active_learning.tagger.labels import ready_labels
from annotations.core.snapshot import Snapshot
from annotations.imports.machine_spans import machine_spans
from corpus.models import Book
from entities.carrying import carry_mentions
from entities.models import Mention
from entities.parts import parts_to_read
from formats.annotated.documents import Span
from formats.annotated.parts import spans_inside


@dataclass
class MachinePage:
    tagger: str
    made_at: datetime
    spans: list[Span]
    unmatched_labels: set[str] = field(default_factory=set)  # whose spans are left out


def machine_pages(snapshot: Snapshot, book: Book) -> dict[int, MachinePage]:
    """By page id. Where several models have read a page, the latest counts."""
    stored = book.pages.values_list("pk", "text_version")
    versions = {page: snapshot.text_versions.pin(page, version) for page, version in stored}
    pages = _tagged(snapshot, book, versions)
    for page, imported in _imported(snapshot, book, versions).items():
        if page not in pages or imported.made_at > pages[page].made_at:
            pages[page] = imported
    parts = parts_to_read(snapshot.project, book, versions) if pages else {}
    counted = {page: found for page, found in pages.items() if page in parts}
    for page, found in counted.items():
        found.spans = sorted({span.place: span for span in spans_inside(parts[page], found.spans)}.values())
    return counted


def _tagged(snapshot: Snapshot, book: Book, versions: Mapping[int, int]) -> dict[int, MachinePage]:
    tagged = snapshot.project.tagged_books.filter(book=book).first()
    if not tagged:
        return {}
    carry_mentions([page for page, version in versions.items() if version])
    spans = defaultdict(list)
    rows = Mention.objects.filter(tagged=tagged).values_list("page", "text_version", "start", "end", "label")
    for page, version, start, end, label_id in rows:
        label = snapshot.labels.get(label_id)
        label = label and snapshot.labels.get(label.merged_into_id or label.pk)
        # A page that was corrected a moment ago has the book indexed again.
        if label and not label.region and version == versions[page]:
            spans[page].append(Span(start, end, label.name))
    pages = [page for page, index in book.pages.values_list("pk", "index") if tagged.has_read(index)]
    return {page: MachinePage(tagged.tagger_name, tagged.created_at, spans[page]) for page in pages}


def _imported(snapshot: Snapshot, book: Book, versions: Mapping[int, int]) -> dict[int, MachinePage]:
    """The spans keep their links, which say how the machine grouped them. Relations count only if people made them."""
    project = snapshot.project
    latest = {answer.page_id: answer for answer in project.machine_answers.filter(page__book=book).order_by("pk")}
    if not latest:
        return {}
    given = {page: machine_spans(answer, versions[page]) for page, answer in latest.items()}
    matched = ready_labels(project, {span.label for spans in given.values() for span in spans})
    names = {name: snapshot.labels[label.pk].name for name, label in matched.items() if label.pk in snapshot.labels}
    known = {*names, *(label.name for label in snapshot.labels.values() if label.region)}
    pages = {}
    for page, answer in latest.items():
        spans = [
            Span(each.start, each.end, names[each.label], link=each.link) for each in given[page] if each.label in names
        ]
        unmatched = {span.label for span in given[page]} - known
        pages[page] = MachinePage("imported output", answer.created_at, spans, unmatched)
    return pages
