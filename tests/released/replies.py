"""What a site says of its stored work, in forms that do not depend on the day."""

import hashlib
import json


def replies(get, ids):
    """`get` returns the content at a route."""
    pages, spans, search = (f"projects/{ids[kind]}/" for kind in ("page", "span", "relevance"))
    rows = [f"{pages}export/labels.jsonl", f"{spans}export/spans.jsonl", f"{spans}entities/export/mentions.jsonl"]
    rows += [f"{search}export/labels.jsonl", f"collections/{ids['collection_id']}/export/poems.jsonl"]
    objects = [f"{pages}cases/{ids['item']}/", f"{pages}guidelines/", f"{pages}batches/", f"{search}leaderboard/"]
    objects += [
        f"pages/{ids['page_id']}/words/",
        f"evaluations/{ids['evaluation_id']}/cells/{ids['gold']}/{ids['other']}/",
    ]
    files = [
        f"{pages}releases/{ids['release_id']}/download/",
        f"{pages}models/1/download/",
        f"{spans}entities/models/1/download/",
    ]
    return (
        {route: list(map(json.loads, get(route).splitlines())) for route in rows}
        | {route: json.loads(get(route)) for route in objects}
        | {route: hashlib.sha256(get(route)).hexdigest() for route in files}
    )
