"""The content security policy of every reply: nothing inline, and nothing from another site."""

import base64
import hashlib
from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]

_OPENSEADRAGON_STYLE = b"@media (hover: none) {    .openseadragon-canvas:focus {        outline: none !important;    }}"
_STYLE_DIGEST = base64.b64encode(hashlib.sha256(_OPENSEADRAGON_STYLE).digest()).decode()
POLICY = "; ".join(
    [
        "default-src 'none'",
        *(
            f"{kind} 'self'"
            for kind in ("script-src", "connect-src", "font-src", "img-src", "frame-src", "form-action")
        ),
        f"style-src 'self' 'sha256-{_STYLE_DIGEST}'",
        "base-uri 'none'",
        "frame-ancestors 'none'",
    ]
)
# Mirador writes its own styles, so it has a frame to itself. It too may load nothing from another site.
_VIEWER_PATH = "/static/viewer.html"
_VIEWER_POLICY = "; ".join(
    [
        "default-src 'none'",
        *(f"{kind} 'self'" for kind in ("script-src", "connect-src", "frame-ancestors")),
        "img-src 'self' data:",
        "style-src 'unsafe-inline'",
        *(f"{kind} 'none'" for kind in ("base-uri", "form-action")),
    ]
)


def content_policy(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response["Content-Security-Policy"] = _VIEWER_POLICY if request.path_info == _VIEWER_PATH else POLICY
        return response

    return respond
