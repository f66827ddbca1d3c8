from django.urls import include, path

from entities import api

urlpatterns = [path("projects/<int:project_id>/entities/", include(api.routes))]
