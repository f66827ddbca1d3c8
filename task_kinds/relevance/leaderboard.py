"""Runs scored by a project's judgments. The figures are ir_measures' own, from what the exports hold."""

from collections.abc import Sequence
from dataclasses import dataclass

import ir_measures
import numpy as np

from annotations.core.snapshot import Snapshot
from annotations.models import Project
from formats.trec import Grades, rank_scores
from measures.paired import PairedDifference, paired_differences
from retrieval.models import RankerRun
from task_kinds.relevance.grades import Grading, judged_candidates, qrels
from task_kinds.shared.preferences import preferences

MEASURES = ("AP", "P@10", "Rprec", "nDCG", "nDCG@10", "Judged@10")


@dataclass
class RunScores:
    name: str
    means: dict[str, float]
    by_query: dict[str, list[float]]  # by measure, in the order of the board's queries
    against_baseline: PairedDifference | None
    preferences_met: float | None


@dataclass
class JudgedQuery:
    key: str
    text: str
    category: str
    relevant: int


@dataclass
class Leaderboard:
    queries: list[JudgedQuery]  # those with a judgment
    unjudged_queries: int
    judged: int
    disputed: int  # and so left out of the adjudicated grades
    preferences: int
    baseline: str
    runs: list[RunScores]  # the best first


def leaderboard(project: Project, grading: Grading, relevant_from: int, measure: str, baseline: str) -> Leaderboard:
    judged = list(judged_candidates(Snapshot.of(project)))
    grades, topics = qrels(judged, grading), list(project.topics.all())
    queries = [
        JudgedQuery(each.key, each.text, each.category, sum(g >= relevant_from for g in grades[each.key].values()))
        for each in topics
        if each.key in grades
    ]
    preferred = [row for follower in project.followers.all() for row in preferences(Snapshot.of(follower))]
    runs = project.runs.filter(results__isnull=False).distinct() if queries else []
    rows = [_scores(run, grades, [query.key for query in queries], relevant_from, preferred) for run in runs]
    rows.sort(key=lambda row: (-row.means[measure], row.name))
    if base := next((row for row in rows if row.name == baseline), rows[0] if rows else None):
        others = [row for row in rows if row is not base]
        tests = paired_differences([row.by_query[measure] for row in others], base.by_query[measure])
        for row, test in zip(others, tests, strict=True):
            row.against_baseline = test
    return Leaderboard(
        queries=queries,
        unjudged_queries=len(topics) - len(queries),
        judged=sum(map(len, grades.values())),
        disputed=sum(getattr(each, grading) is None for each in judged),
        preferences=len(preferred),
        baseline=base.name if base else "",
        runs=rows,
    )


def _scores(
    run: RankerRun, grades: Grades, keys: list[str], relevant_from: int, preferred: Sequence[tuple[str, str, str]]
) -> RunScores:
    measures = {name: ir_measures.parse_measure(name) for name in MEASURES}
    measures |= {name: each(rel=relevant_from) for name, each in measures.items() if "rel" in each.SUPPORTED_PARAMS}
    results = {key: rank_scores(names) for key, names in run.ranking.items() if names}
    found = {
        (each.measure, each.query_id): each.value for each in ir_measures.iter_calc(measures.values(), grades, results)
    }
    by_query = {name: [float(found.get((each, key), 0)) for key in keys] for name, each in measures.items()}
    # A passage that the run lacks counts as below all that it has; a pair that it lacks is neither right nor wrong.
    leads = [
        results.get(key, {}).get(better, 0) - results.get(key, {}).get(worse, 0) for key, better, worse in preferred
    ]
    met = float((1 + np.sign(leads).mean()) / 2) if leads else None
    return RunScores(run.name, {name: float(np.mean(values)) for name, values in by_query.items()}, by_query, None, met)
