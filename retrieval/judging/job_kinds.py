from annotations.models import Project
from jobs.actions import enqueue
from jobs.kinds import job_kind
from jobs.models import Queue
from jobs.running import Run
from retrieval.judging.pooling import fill_pool, unit_of
from retrieval.search.job_kinds import wanted_index


def request_pooling(project: Project) -> None:
    if project.runs.exists():
        enqueue(pool_results, project.job_subject, {"project": project.pk})


@job_kind("pool_results", Queue.IMPORTS, routine=True)
def pool_results(run: Run) -> str:
    """Arguments: `project`."""
    project = Project.objects.get(pk=run.job.arguments["project"])
    added = fill_pool(project, wanted_index(project.collections.get().pk, unit_of(project)), run.report)
    return f"Added to the pool: {added:,}."
