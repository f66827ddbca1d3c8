"""A browser's tabs share one cookie, so signing in as someone else in one tab would change who the others are."""

from django.http import HttpRequest, HttpResponseBase, JsonResponse

from labeling_site.policy import Handler

BELIEVED_USER = "X-Scansion-User"
_REFUSAL = "Someone else has signed in in this browser, so nothing was done. Sign in again to go on."


def same_account(get_response: Handler) -> Handler:
    """Refuses a request that names, by id, another user than the one whose cookie it has."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        believed = request.headers.get(BELIEVED_USER)
        if believed and request.user.is_authenticated and believed != str(request.user.pk):
            return JsonResponse({"detail": _REFUSAL}, status=401, headers={"WWW-Authenticate": "Token"})
        return get_response(request)

    return respond
