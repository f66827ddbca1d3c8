"""What some rankers need: a sentence model, a lexicon, tagged poems."""

import io
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from django.core.files import File
from django.core.files.storage import default_storage

from api_base.refusals import Refusal
from formats.errors import FormatError
from formats.lexicons import read_lexicon
from formats.tagged_poems import read_tagged_poems
from retrieval.models import Aid, InstalledEncoder, StoredIndex
from retrieval.ranking import Need
from retrieval.ranking.base import Shelf, TermTable
from retrieval.ranking.combination import FOLDS, learn_mixture
from retrieval.ranking.index import Index
from retrieval.ranking.segments import Document, build_segment
from retrieval.ranking.vectors import category_table, lexicon_table
from retrieval.search.opening import open_shelf

FEWEST_POEMS, MOST_CATEGORIES = 5, 200


def install_encoder(name: str) -> None:
    """From a folder, or from Hugging Face."""
    from huggingface_hub import hf_hub_download  # noqa: PLC0415 - only a worker needs these

    from retrieval.ranking.encoder import FILES, Encoder  # noqa: PLC0415

    try:
        paths = [Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file)) for file in FILES]
        Encoder(*paths).encode("A trial")
    except Exception as error:  # the hub, ONNX Runtime and the tokenizer each have errors of their own
        cause = str(error).strip().partition("\n")[0][:160]
        raise Refusal(f"{name} is neither a model that can be downloaded nor a model's folder ({cause}).") from error
    folder = f"encoders/{uuid.uuid4().hex}"
    for file, path in zip(FILES, paths, strict=True):
        with path.open("rb") as content:
            default_storage.save(f"{folder}/{file}", File(content))
    InstalledEncoder.objects.get_or_create(name=name, defaults={"folder": folder})


def keep_lexicon(collection_id: int, name: str, text: str) -> Aid:
    table = lexicon_table(read_lexicon(text))
    if len(table.names) < 2:
        raise FormatError("it has single words for fewer than two emotions")
    listed = ", ".join(table.names[:8]) + ", …" * (len(table.names) > 8)
    summary = f"{len(table.terms):,} stems for {len(table.names):,} emotions: {listed}."
    return _keep(collection_id, Need.LEXICON, table, name=name, summary=summary)


def keep_tagged_poems(
    collection_id: int, name: str, text: str, source: StoredIndex | None, on_progress: Callable[[float], None]
) -> Aid:
    poems = read_tagged_poems(text)
    commonest = sorted(poems.categories.items(), key=lambda each: -len(each[1]))[:MOST_CATEGORIES]
    categories = {tag: rows for tag, rows in commonest if len(rows) >= FEWEST_POEMS}
    segment = build_segment(Document(place, 0, text) for place, text in enumerate(poems.texts))
    learned = learn_mixture(Shelf(Index([segment])), open_shelf(source) if source else None, categories, on_progress)
    if not learned:
        raise FormatError(f"it needs {FOLDS} tags that have {FEWEST_POEMS} poems each, and whose words occur in them")
    summary = (
        f"{len(poems.texts):,} poems in {len(categories):,} categories. On {learned.queries:,} of their names as "
        f"held-out queries, the combination has mAP {learned.mean_ap:.3f}, "
        f"and likelihood {learned.likelihood_mean_ap:.3f}."
    )
    about = {"name": name, "summary": summary, "mixture": learned.mixture, "source_id": source and source.collection_id}
    return _keep(collection_id, Need.TAGGED_POEMS, category_table(segment, categories), **about)


def _keep(collection_id: int, kind: Need, table: TermTable, **about: Any) -> Aid:
    weights = {part: getattr(table.weights, part) for part in ("data", "indices", "indptr")}
    np.savez_compressed(content := io.BytesIO(), terms=table.terms, names=table.names, **weights)
    stored = default_storage.save(f"search/{collection_id}/{uuid.uuid4().hex}.npz", File(content))
    old = list(Aid.objects.filter(collection=collection_id, kind=kind).values_list("table", flat=True))
    aid, _ = Aid.objects.update_or_create(collection_id=collection_id, kind=kind, defaults=about | {"table": stored})
    for name in old:
        default_storage.delete(name)
    return aid
