"""Finding the project for a route that only relevance projects have."""

from functools import partial

from annotations.core.access import project_of_kinds
from task_kinds.relevance import NAME

relevance_project = partial(project_of_kinds, [NAME])
