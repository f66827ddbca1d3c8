"""Requests that Schemathesis makes from the schema, valid and not, meet no server error. EXAMPLES=50 tries more."""

import json
import os
from functools import partial
from urllib.parse import urlencode

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.errors import Unsatisfiable

from tests.support.routes import parameters, undone, whole
from tests.support.team import Member

EXAMPLES = int(os.environ.get("EXAMPLES", "3"))
TRYING = settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))


@pytest.mark.stack("hosted")  # PostgreSQL refuses more than SQLite does
def test_no_request_meets_a_server_error(world):
    admin = Member.named("admin")
    errors = set()
    sent = []

    def send(path, case):
        if case.media_type is None:
            body = ""
        elif isinstance(case.body, bytes):
            body = case.body
        else:
            body = json.dumps(case.body, default=repr)
        query = urlencode(case.query or {}, doseq=True, errors="surrogatepass")
        admin.client.force_authenticate(admin.user)
        with undone():
            try:
                response = admin.client.generic(case.method, f"{path}?{query}", body, case.media_type or "")
                whole(response)
                sent.append(response.status_code)
            except Exception as error:
                errors.add(f"{case.method} {case.path}: {error!r:.200} for {query:.100} {body!r:.200}")

    for found in schemathesis.openapi.from_dict(admin.get("schema/")).get_all_operations():
        operation = found.ok()
        ids = parameters(operation.path, world.ids)
        if operation.body or operation.query:
            for mode in schemathesis.GenerationMode:
                attempt(operation.as_strategy(mode, path_parameters=ids), partial(send, operation.path.format(**ids)))
    assert sorted(errors) == []
    assert {200, 201, 400} <= set(sent)
    assert max(sent) < 500


def attempt(cases, send):
    @TRYING
    @given(cases)
    def each(case):
        send(case)

    try:
        each()
    except (Unsatisfiable, schemathesis.core.control.SkipTest):  # a file as the body has no invalid form
        return
