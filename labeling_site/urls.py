from django.urls import URLPattern, URLResolver, include, path, re_path

from labeling_site import views
from labeling_site.accounts import people, signing_in, tokens, workers
from labeling_site.sample.api import SampleView

api: list[URLPattern | URLResolver] = [
    path("", include("annotations.urls")),  # routes are tried in order, and each answer comes by these
    path("session/", signing_in.SessionView.as_view()),
    path("join/<str:token>/", signing_in.JoinView.as_view()),
    path("crowd/<str:token>/", workers.CrowdView.as_view()),
    path("account/password/", signing_in.PasswordView.as_view()),
    path("account/tokens/", tokens.TokensView.as_view()),
    path("account/tokens/<int:token_id>/", tokens.TokenView.as_view()),
    path("accounts/", people.AccountsView.as_view()),
    path("accounts/<int:user_id>/", people.AccountView.as_view()),
    path("accounts/<int:user_id>/reset-link/", people.ResetLinkView.as_view()),
    path("reset/<str:token>/", people.ResetView.as_view()),
    path("sample/", SampleView.as_view()),
    path("schema/", views.SchemaView.as_view()),
    path("", include("jobs.api")),
    path("", include("corpus.urls")),
    path("", include("poems.urls")),
    path("", include("retrieval.urls")),
    path("", include("active_learning.urls")),
    path("", include("entities.urls")),
    path("evaluations/", include("evaluation.urls")),
]

urlpatterns = [
    path("healthz", views.health),
    re_path(r"^api/.*/[0-9]{19,}/", views.not_found),  # too large for the database to look up
    path("api/", include(api)),
    re_path(r"^(?!api/|static/)", views.front_end),
]
handler404 = views.not_found
handler500 = views.server_error
