"""Works with a Scansion site from Python, and gives its results as pandas frames. Start with `Site`."""

from scansion_client.collection import Collection
from scansion_client.errors import JobFailed, OutcomeUnknown, Refused, ScansionError, ScansionWarning, Unavailable
from scansion_client.jobs import Job
from scansion_client.project import Batch, Project
from scansion_client.site import Site

__all__ = [
    "Batch",
    "Collection",
    "Job",
    "JobFailed",
    "OutcomeUnknown",
    "Project",
    "Refused",
    "ScansionError",
    "ScansionWarning",
    "Site",
    "Unavailable",
]
