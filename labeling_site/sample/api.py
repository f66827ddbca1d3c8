from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.projects.api.projects import ProjectInfo, project_infos
from api_base.views import endpoint, reply, site_admin
from labeling_site.sample.actions import create_sample_project


class SampleView(APIView):
    @endpoint(ProjectInfo)
    def post(self, request: Request) -> Response:
        """Get the sample project, and make it first if it does not exist."""
        admin = site_admin(request)
        return reply(project_infos(admin, pk=create_sample_project(admin).pk)[0])
