from django.urls import include, path

from entities import api
from entities.authorities import urls as authorities
from entities.names import urls as names

urlpatterns = [
    path("projects/<int:project_id>/entities/", include(api.routes)),
    path("projects/<int:project_id>/authority/", include(authorities.routes)),
    path("projects/<int:project_id>/names/", include(names.routes)),
]
