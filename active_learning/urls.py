from django.urls import include, path

from active_learning.api import doubts, estimates, learning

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
]

urlpatterns = [path("projects/<int:project_id>/", include(in_project))]
