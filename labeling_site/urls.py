from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularAPIView

from labeling_site import accounts, views
from labeling_site.sample.api import SampleView

api: list[URLPattern | URLResolver] = [
    path("session/", accounts.SessionView.as_view()),
    path("join/<str:token>/", accounts.JoinView.as_view()),
    path("account/password/", accounts.PasswordView.as_view()),
    path("account/token/", accounts.TokenView.as_view()),
    path("sample/", SampleView.as_view()),
    path("schema/", SpectacularAPIView.as_view()),
    path("", include("jobs.api")),
    path("", include("corpus.urls")),
    path("", include("annotations.urls")),
    path("", include("retrieval.urls")),
    path("", include("active_learning.urls")),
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
