from django.urls import include, path

from active_learning import api as project_jobs
from active_learning.audits import api as audits
from active_learning.classifier.api import likely_errors as page_errors
from active_learning.classifier.api import training as classifier_training
from active_learning.evidence import api as evidence
from active_learning.finder import api as suggested_roles
from active_learning.sampling import api as sampling
from active_learning.suggesting.api import chat_allowance, suggesters, suggestions
from active_learning.tagger.api import likely_errors as span_errors
from active_learning.tagger.api import training as tagger_training

of_a_project = [
    *suggestions.routes,
    *suggesters.routes,
    *evidence.routes,
    *chat_allowance.routes,
    *suggested_roles.routes,
    *sampling.routes,
    *classifier_training.routes,
    *page_errors.routes,
    *audits.routes,
    *tagger_training.routes,
    *span_errors.routes,
    *project_jobs.routes,
]

urlpatterns = [path("projects/<int:project_id>/", include(of_a_project))]
