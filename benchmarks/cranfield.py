"""mAP of the rankers on Cranfield: python -m benchmarks.cranfield FOLDER

Their settings were chosen on the odd-numbered queries alone, so the even ones are the test.
"""

import re
import sys
from dataclasses import replace
from pathlib import Path

import ir_measures
import numpy as np
from huggingface_hub import hf_hub_download

from formats.search_terms import terms_of
from formats.trec import rank_scores
from retrieval.ranking import RANKERS
from retrieval.ranking.base import RankingQuery, SearchSpace
from retrieval.ranking.encoder import FILES, Encoder
from retrieval.ranking.index import Index
from retrieval.ranking.segments import Document, build_segment

MODEL = "Xenova/all-MiniLM-L6-v2"


def texts_of(path: Path) -> list[str]:
    """Each record's title and words, as a poem's are indexed."""
    records = re.split(r"^\.I \d+\n", path.read_text(), flags=re.MULTILINE)[1:]
    return ["".join(re.findall(r"^\.[TW]\n(.*?)(?=^\.[TABW]$|\Z)", each, re.MULTILINE | re.DOTALL)) for each in records]


def main(folder: Path) -> None:
    texts = texts_of(folder / "cran.all.1400")
    encoder = Encoder(*(Path(hf_hub_download(MODEL, f)) for f in FILES))
    segment = build_segment(Document(number, 0, text) for number, text in enumerate(texts, 1))
    space = SearchSpace(Index([replace(segment, vectors=np.array([encoder.stored_form(text) for text in texts]))]))
    judgments = map(str.split, (folder / "cranqrel").read_text().splitlines())
    qrels = [ir_measures.Qrel(query, document, int(int(grade) > 0)) for query, document, grade in judgments]
    print(f"{'mAP':12} all    odd    even")
    for name in ("likelihood", "bm25", "expansion", "embeddings", "fusion"):
        run = {}
        for number, text in enumerate(texts_of(folder / "cran.qry"), 1):
            scores = RANKERS[name].rank(RankingQuery(space, text, terms_of(text), encoder=encoder)).scores
            run[str(number)] = rank_scores(list(map(str, space.index.ids[space.best(scores, 1000)])))
        found = {int(each.query_id): each.value for each in ir_measures.iter_calc([ir_measures.AP], qrels, run)}
        values = np.array([found[number] for number in sorted(found)])
        print(f"{name:12} {values.mean():.3f}  {values[::2].mean():.3f}  {values[1::2].mean():.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
