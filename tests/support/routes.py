"""Every route of the API, filled in with a world's ids."""

import re
from contextlib import contextmanager

from django.db import transaction
from django.urls import URLResolver, get_resolver

_FILE_NAMES = {
    "works/export": "works.csv",
    r"(entities|names)/export": "names.csv",
    r"collections/.*export": "poems.csv",
    "export": "labels.csv",
}
_PROJECT_KINDS = {
    "span": r"entities/|suggesters/|}/names/|}/iiif/|authority/|suggestions/|draft/|attributes/|relation-labels/",
    "line-roles": "suggested-roles/",
    "relevance": r"/(pool|queries|runs|leaderboard|flow-back)/",
    "preference": "/pairs/",
}


def routes(patterns=None, prefix=""):
    """Each method and route, with {name} for a parameter."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"<\w+:(\w+)>", r"{\1}", str(each.pattern))
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, route)
        elif view := getattr(each.callback, "view_class", None):
            yield from (
                (method.upper(), route) for method in ("get", "post", "put", "patch", "delete") if hasattr(view, method)
            )


def parameters(route, ids):
    kind = next((kind for kind, pattern in _PROJECT_KINDS.items() if re.search(pattern, route)), "page")
    name = next((name for pattern, name in _FILE_NAMES.items() if re.search(pattern, route)), "")
    values = ids | {"project_id": ids[kind], "name": name, "ending": "csv"}
    values |= {"task_id": ids["span_task_id"]} if kind == "span" else {}
    values |= {"task_id": ids["roles_task_id"]} if kind == "line-roles" else {}
    values |= {"token": ids["reset"]} if "reset/" in route else {}
    values |= {"token": ids["crowd_token"]} if "/crowd/" in route else {}
    values |= {"member_id": ids["worker_member_id"]} if "/workers/" in route else {}
    return {name: values[name] for name in re.findall(r"{(\w+)}", route)}


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def whole(response):
    """A stream can fail after its status is sent."""
    return b"".join(response.streaming_content) if response.streaming else response.content
