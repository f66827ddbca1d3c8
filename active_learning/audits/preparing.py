"""Scoring a project's whole pool, to freeze the strata of an audit."""

import numpy as np

from active_learning.audits.state import MOST_PAGES, TRUST, answers_of, random_sample
from active_learning.classifier.scoring import Scorer
from active_learning.models import Audit, ModelVersion
from annotations.core.locking import locked
from annotations.models import Project
from annotations.queue.pool import enrol_new_books
from api_base.refusals import Refusal
from corpus.models import Page
from jobs.progress import ProgressCallback
from measures.audit_plans import CUTS, THRESHOLD, stratum_of


def freeze_audit(project: Project, on_progress: ProgressCallback) -> Audit:
    enrol_new_books(project)
    question, scorer = ModelVersion.question_of(project), Scorer.of(project)
    if not scorer or (scorer.model and not scorer.model.fair_scores):
        raise Refusal(
            f"An audit needs a model, tested by book: label pages with and without {project.target} in two books."
        )
    books, parts = list(project.books.order_by("pk").values_list("pk", flat=True)), []
    for done, book in enumerate(books):
        on_progress(done / len(books), "Scoring every page")
        ids = Page.objects.filter(book=book).order_by("index").values_list("pk", flat=True)
        parts.append((np.array(ids), scorer.book_scores(book).copy()))
    if not parts:
        raise Refusal("The project has no pages.")
    pages, scores = map(np.concatenate, zip(*parts, strict=True))
    if scorer.model:  # it must not judge the pages that it learned from
        fair = {int(page): score for page, score in scorer.model.fair_scores.items()}
        learned = np.flatnonzero(np.isin(pages, list(fair)))
        scores[learned] = [fair[page] for page in pages[learned].tolist()]

    answers = answers_of(project)
    labelled = np.isin(pages, [page for page, said in answers.items() if said is not None])
    sample = random_sample(project, answers)
    sampled, hit = (
        np.isin(pages, [page for page, said in sample.items() if said in of]) for of in ((True, False), (True,))
    )
    # Not the project's own order, whose early pages an earlier audit will have taken unevenly.
    random, strata = np.random.default_rng([project.seed, project.audits.filter(looks_started__gt=0).count()]), []
    for number in range(len(CUTS) + 1):
        members = stratum_of(scores) == number
        waiting = members & ~labelled
        mean = scores[waiting].mean() if waiting.any() else 0
        rate = (TRUST * mean + (members & hit).sum()) / (TRUST + (members & sampled).sum())
        first = random.permutation(pages[waiting])[:MOST_PAGES].tolist()
        strata.append({"size": int(waiting.sum()), "rate": float(rate), "pages": first})
    known = [pages[labelled & ((scores >= THRESHOLD) == flagged)].tolist() for flagged in (False, True)]
    with locked(project):
        project.audits.filter(looks_started=0).delete()
        return project.audits.create(question=question, model_number=scorer.number, strata=strata, labelled=known)
