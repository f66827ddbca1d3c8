from django.urls import include, path

from evaluation.api import cells, evaluations, networks, sources

in_evaluation = [
    path("", evaluations.EvaluationView.as_view()),
    path("uploads/<uuid:upload>/", sources.SourceUploadView.as_view()),
    path("sources/", sources.SourcesView.as_view()),
    path("sources/<int:source_id>/", sources.SourceView.as_view()),
    path("cells/<int:gold>/<int:other>/", cells.CellReportView.as_view()),
    path("cells/<int:gold>/<int:other>/differences/", cells.DifferencesView.as_view()),
    path("cells/<int:gold>/<int:other>/differences.csv", cells.DifferenceExportView.as_view()),
    path("networks/<int:gold>/", networks.NetworksView.as_view()),
    path("tests/", cells.PairedTestsView.as_view()),
    path("grid.<str:ending>", cells.GridExportView.as_view()),
]

urlpatterns = [
    path("", evaluations.EvaluationsView.as_view()),
    path("<int:evaluation_id>/", include(in_evaluation)),
]
