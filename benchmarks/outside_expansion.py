"""mAP of expansion from outside corpora: python -m benchmarks.outside_expansion POEMS.csv CORPUS...

Each tag of five or more poems is a query, for which those poems are relevant. Nothing is tuned.
Poems that a ranker does not match follow in a random order, or any added word would gain just by listing more poems.
"""

import sys
from pathlib import Path

import ir_measures
import numpy as np

from formats.annotated.reading import Reading
from formats.plain_corpus import read_passages
from formats.search_terms import terms_of
from formats.tagged_poems import read_tagged_poems
from formats.trec import rank_scores
from measures.paired import paired_differences
from retrieval.ranking import RANKERS
from retrieval.ranking.base import RankingQuery, SearchSpace
from retrieval.ranking.index import Index
from retrieval.ranking.segments import Document, build_segment

FEWEST_POEMS = 5
SETTINGS = ((10, 50), (30, 10))  # documents and terms: the default, and what Foley advises for Wikipedia


def space_of(texts: list[str]) -> SearchSpace:
    return SearchSpace(Index([build_segment(Document(number, 0, text) for number, text in enumerate(texts))]))


def main(path: Path, corpora: list[Path]) -> None:
    poems = read_tagged_poems(path.read_text(encoding="utf-8"))
    space = space_of(poems.texts)
    tags = {tag: rows for tag, rows in poems.categories.items() if len(rows) >= FEWEST_POEMS}
    qrels = {tag: dict.fromkeys(map(str, rows), 1) for tag, rows in tags.items()}

    shuffled = np.random.default_rng(0).permutation(len(poems.texts))

    def precisions(ranker: str, documents: int, terms: int, source: SearchSpace | None) -> list[float]:
        run = {}
        for tag in tags:
            scores = RANKERS[ranker].rank(RankingQuery(space, tag, terms_of(tag), documents, terms, source)).scores
            ranking = dict.fromkeys([*space.best(scores, len(shuffled)), *shuffled])
            run[tag] = rank_scores(list(map(str, ranking)))
        found = {each.query_id: each.value for each in ir_measures.iter_calc([ir_measures.AP], qrels, run)}
        return [found.get(tag, 0) for tag in tags]

    baseline = precisions("likelihood", 0, 0, None)
    print(f"{len(poems.texts)} poems, {len(tags)} queries. Without expansion: {np.mean(baseline):.4f}")
    sources: dict[str, SearchSpace | None] = {"the poems": None}
    for corpus in corpora:
        passages = read_passages(corpus, Reading())
        sources[f"{corpus.name}, {sum(len(each.split()) for each in passages):,} words"] = space_of(passages)
    for name, source in sources.items():
        for documents, terms in SETTINGS:
            found = precisions("outside" if source else "expansion", documents, terms, source)
            [gain] = paired_differences([found], baseline)
            change = f"{gain.difference:+.4f} ({gain.low:+.4f} to {gain.high:+.4f})"
            print(f"{name:32} {documents:2} documents, {terms:2} terms: {np.mean(found):.4f}, {change}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), list(map(Path, sys.argv[2:])))
