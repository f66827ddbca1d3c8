"""Scoring runs against a project's judgments with ir_measures, from the same grades that the exports hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import ir_measures
import numpy as np

from annotations.core.snapshot import Snapshot
from annotations.models import Project
from formats.trec import Grades, rank_scores
from measures.paired import PairedDifference, paired_differences
from retrieval.models import RankerRun
from task_kinds.relevance.grades import Grading, judged_candidates, qrels
from task_kinds.shared.preferences import Preferred, preferences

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
    grades = qrels(judged, grading)
    topics = list(project.topics.all())
    queries = [
        JudgedQuery(each.key, each.text, each.category, sum(g >= relevant_from for g in grades[each.key].values()))
        for each in topics
        if each.key in grades
    ]
    preferred = [row for follower in project.followers.all() for row in preferences(Snapshot.of(follower))]
    runs = project.runs.filter(results__isnull=False).distinct() if queries else []
    rows = [_scores(run, grades, [query.key for query in queries], relevant_from, preferred) for run in runs]
    rows.sort(key=lambda row: (-row.means[measure], row.name))
    best = rows[0] if rows else None
    base = next((row for row in rows if row.name == baseline), best)
    if base:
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
    run: RankerRun, grades: Grades, keys: list[str], relevant_from: int, preferred: Sequence[Preferred]
) -> RunScores:
    measures = {name: ir_measures.parse_measure(name) for name in MEASURES}
    measures |= {name: each(rel=relevant_from) for name, each in measures.items() if "rel" in each.SUPPORTED_PARAMS}
    results = {key: rank_scores(names) for key, names in run.ranking.items() if names}
    found = {
        (each.measure, each.query_id): each.value for each in ir_measures.iter_calc(measures.values(), grades, results)
    }
    by_query = {name: [float(found.get((each, key), 0)) for key in keys] for name, each in measures.items()}
    return RunScores(
        name=run.name,
        means={name: float(np.mean(values)) for name, values in by_query.items()},
        by_query=by_query,
        against_baseline=None,
        preferences_met=_share_of_preferences_met(results, preferred),
    )


def _share_of_preferences_met(
    results: Mapping[str, Mapping[str, float]], preferred: Sequence[Preferred]
) -> float | None:
    """A passage that the run lacks ranks below all that it has. If it lacks both, the pair counts as half met."""
    if not preferred:
        return None
    leads = []
    for query, better, worse in preferred:
        scores = results.get(query, {})
        leads.append(scores.get(better, 0) - scores.get(worse, 0))
    return float((1 + np.sign(leads).mean()) / 2)
