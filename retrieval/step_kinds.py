from operations.steps import STEP_KINDS
from retrieval.judging.queries import remove_added_query, restore_wording
from retrieval.judging.runs import remove_uploaded_run
from retrieval.resources.tables import remove_added_resource

STEP_KINDS["query_added"] = remove_added_query
STEP_KINDS["query_reworded"] = restore_wording
STEP_KINDS["run_uploaded"] = remove_uploaded_run
STEP_KINDS["aid_added"] = remove_added_resource
