"""Reading lexicons and tagged poems into tables of terms, and storing those tables."""

import io
import uuid
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import lru_cache, partial

import numpy as np
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from scipy import sparse

from formats.errors import FormatError
from formats.languages import ENGLISH
from formats.lexicons import read_lexicon
from formats.tables import UnreadColumns
from formats.tagged_poems import TaggedPoems, read_tagged_poems
from jobs.models import Job
from operations.models import Operation
from operations.recording import record
from operations.steps import Undone, taken_back
from retrieval.indexes.loading import load_search_space
from retrieval.models import SearchResource, StoredIndex
from retrieval.ranking import Need
from retrieval.ranking.base import SearchSpace, TermTable
from retrieval.ranking.combination import FOLDS, learn_mixture
from retrieval.ranking.index import Index
from retrieval.ranking.segments import Document, build_segment
from retrieval.ranking.vectors import category_table, lexicon_table
from retrieval.resources.languages import language_among, language_note
from retrieval.resources.older_tables import also_in

FEWEST_POEMS = 5
MOST_CATEGORIES = 200
_NAMES_LISTED = 8
_NOUNS: dict[str, str] = {
    Need.LEXICON: "lexicon",
    Need.TAGGED_POEMS: "set of tagged poems",
    Need.OUTSIDE_CORPUS: "corpus",
}
_TOO_FEW_TAGS = f"it needs {FOLDS} tags that have {FEWEST_POEMS} poems each, and whose words occur in them"


@dataclass(frozen=True)
class NewTable:
    """A file that has been read, but not yet stored."""

    table: TermTable
    summary: str
    language: str
    mixture: dict[str, float] = field(default_factory=dict)


def lexicon_from(text: str, languages: Collection[str] = ()) -> NewTable:
    entries = read_lexicon(text)
    language = language_among(languages, dict.fromkeys(word for word, _, _ in entries))
    table = lexicon_table(entries, language)
    if len(table.names) < 2:
        raise FormatError("it has single words for fewer than two emotions")
    summary = f"{len(table.terms):,} stems for {len(table.names):,} emotions: {_listed(table.names)}."
    if phrases := {word for word, _, _ in entries if len(word.split()) > 1}:
        summary += f" Phrases left out: {len(phrases):,}."
    return NewTable(table, summary + language_note(language), language)


def describe_tagged_poems(text: str) -> str:
    """Summarise the file for a dry run. Learning from it would take minutes."""
    unread = UnreadColumns()
    poems = read_tagged_poems(text, unread.add)
    categories = _categories(poems)
    summary = f"{len(poems.texts):,} poems in {len(categories):,} categories: {_listed(list(categories))}."
    return " ".join([summary, *unread.notes()])


def learn_from_tagged_poems(
    text: str, source: StoredIndex | None, on_progress: Callable[[float], None], languages: Collection[str] = ()
) -> NewTable:
    poems = read_tagged_poems(text)
    categories = _categories(poems)
    language = language_among(languages, poems.texts)
    segment = build_segment(Document(place, 0, text, language) for place, text in enumerate(poems.texts))
    source_space = load_search_space(source) if source else None
    learned = learn_mixture(SearchSpace(Index([segment])), source_space, categories, on_progress, language)
    if not learned:
        raise FormatError(_TOO_FEW_TAGS)
    summary = (
        f"{len(poems.texts):,} poems in {len(categories):,} categories. On {learned.queries:,} of their names as "
        f"held-out queries, the combination has mAP {learned.mean_ap:.3f}, "
        f"and likelihood {learned.likelihood_mean_ap:.3f}."
    )
    return NewTable(category_table(segment, categories), summary + language_note(language), language, learned.mixture)


def _categories(poems: TaggedPoems) -> dict[str, list[int]]:
    commonest = sorted(poems.categories.items(), key=lambda each: -len(each[1]))[:MOST_CATEGORIES]
    categories = {tag: rows for tag, rows in commonest if len(rows) >= FEWEST_POEMS}
    if len(categories) < FOLDS:
        raise FormatError(_TOO_FEW_TAGS)
    return categories


def _listed(names: list[str]) -> str:
    return ", ".join([*names[:_NAMES_LISTED], "…"] if len(names) > _NAMES_LISTED else names)


def store_table(job: Job, resource: SearchResource, new: NewTable) -> None:
    content = io.BytesIO()
    weights = new.table.weights
    np.savez_compressed(
        content,
        terms=new.table.terms,
        names=new.table.names,
        data=weights.data,
        indices=weights.indices,
        indptr=weights.indptr,
        language=new.language,
    )
    resource.summary = new.summary
    resource.mixture = new.mixture
    store_resource(job, resource, content, ".npz")


def store_resource(job: Job, resource: SearchResource, content: io.BytesIO, suffix: str) -> None:
    """Save the unsaved `resource` with its file. If the job runs twice, only one is stored."""
    if Operation.objects.filter(job=job).exists():
        return
    resource.table = default_storage.save(f"search/{resource.collection_id}/{uuid.uuid4().hex}{suffix}", File(content))
    with transaction.atomic():
        resource.save()
        summary = f"Imported a {_NOUNS[resource.kind]} from {resource.name}."
        operation = record(resource.collection.job_subject, job.kind, summary, job.created_by)
        operation.job = job
        operation.save(update_fields=["job"])
        operation.add_step("aid_added", aid_id=resource.pk)


def remove_added_resource(aid_id: int) -> Undone:
    """Undo an import. Runs that were ranked with the resource keep their results."""
    resource = SearchResource.objects.filter(pk=aid_id).first()
    if not resource:
        return Undone()
    resource.delete()
    transaction.on_commit(partial(default_storage.delete, resource.table), robust=True)
    return taken_back(_NOUNS[resource.kind])


@lru_cache(maxsize=8)
def load_table(name: str, languages: frozenset[str]) -> TermTable:
    """`languages` are those of the index that it is used on."""
    with default_storage.open(name) as file, np.load(file) as arrays:
        terms = arrays["terms"]
        names = arrays["names"].tolist()
        weights = sparse.csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), (len(terms), len(names)))
        has_language = "language" in arrays
    table = TermTable(names, terms, weights)
    others = languages - {ENGLISH}
    return also_in(others, table) if others and not has_language else table
