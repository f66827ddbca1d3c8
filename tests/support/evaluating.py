"""An evaluation, used through the API."""

import uuid

from tests.support.team import run_jobs


class Evaluating:
    def __init__(self, member):
        self.member = member
        self.path = f"evaluations/{member.post('evaluations/', name='Test')['id']}/"

    def add(self, part, name, files=None, expect=None, **fields):
        if files:
            fields["upload"] = str(uuid.uuid4())
        for path, content in (files or {}).items():
            route = f"/api/{self.path}uploads/{fields['upload']}/?path={path}"
            assert self.member.client.put(route, content, content_type="application/octet-stream").status_code == 204
        return self.member.post(self.path + "sources/", expect, part=part, name=name, **fields).get("id")

    def get(self, route="", **query):
        return self.member.get(self.path + route, **query)

    def grid(self):
        run_jobs()
        return {(c["gold"], c["other"]): c["refusal"] or c["totals"]["exact"]["f1"] for c in self.get()["cells"]}
