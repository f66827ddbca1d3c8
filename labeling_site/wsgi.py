import os
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "labeling_site.settings")
_django = get_wsgi_application()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    """The public address says whether people use HTTPS, so no header of a proxy need be trusted."""
    if settings.PUBLIC_URL.startswith("https:"):
        environ["wsgi.url_scheme"] = "https"
    prefix = settings.FORCE_SCRIPT_NAME  # which a proxy may pass on, or strip
    if prefix and not environ.get("SCRIPT_NAME") and f"{environ['PATH_INFO']}/".startswith(f"{prefix}/"):
        environ.update(SCRIPT_NAME=prefix, PATH_INFO=environ["PATH_INFO"].removeprefix(prefix))
    return _django(environ, start_response)
