from django.urls import include, path

from active_learning.api import doubts, entities, estimates, learning, names, project_jobs, span_doubts, suggestions

in_project = [
    path("sampling/", learning.PlanView.as_view()),
    path("learning/", learning.LearningView.as_view()),
    path("retrain/", learning.RetrainView.as_view()),
    path("models/<int:number>/download/", learning.ModelFileView.as_view()),
    path("find-poems/", learning.FindPoemsView.as_view()),
    path("held-out/", learning.HoldOutView.as_view()),
    path("doubts/", doubts.DoubtsView.as_view()),
    path("estimates/", estimates.EstimatesView.as_view()),
    path("audits/", estimates.AuditsView.as_view()),
    path("audits/<int:audit_id>/", estimates.AuditView.as_view()),
    path("audits/<int:audit_id>/price/", estimates.PriceView.as_view()),
    path("audits/<int:audit_id>/start/", estimates.StartView.as_view()),
    path("audits/<int:audit_id>/looks/", estimates.LookView.as_view()),
    path("jobs/<int:job_id>/cancel/", project_jobs.CancelProjectJobView.as_view()),
    path("tasks/<int:task_id>/suggestions/", suggestions.SuggestionsView.as_view()),
    path("entities/plan/", entities.EntityPlanView.as_view()),
    path("entities/models/", entities.EntityModelsView.as_view()),
    path("entities/models/<int:number>/download/", entities.EntityModelFileView.as_view()),
    path("entities/doubts/", span_doubts.SpanDoubtsView.as_view()),
    path("entities/doubts/<int:doubt_id>/dismiss/", span_doubts.DismissDoubtView.as_view()),
    path("entities/names/", names.NamesView.as_view()),
    path("entities/mentions/", names.MentionsView.as_view()),
    path("entities/pages/<int:page_id>/", names.TaggedPageView.as_view()),
    path("entities/export/<str:name>", names.NameExportView.as_view()),
]

urlpatterns = [path("projects/<int:project_id>/", include(in_project))]
