"""A span project whose people link names."""

import uuid

from annotations.models import Task
from tests.support.team import SpanTeam

TEXTS = ["Helen met Paris in Troy.", "Helen wept and HELEN slept.", "Then Nell saw Helen.", "At last Helen left."]


class LinkTeam(SpanTeam):
    """Ann and Bob both get every page."""

    def __init__(self, admin, texts=TEXTS, **settings):
        super().__init__(admin, texts, **{"overlap_share": 1} | settings)
        self.authority = self.path + "authority/"
        self.ann = self.add("ann")
        self.bob = self.add("bob")

    def make(self, member, name, expect=None, **fields):
        return member.post(self.authority, expect, **{"name": name, "type": "PER"} | fields)

    def share(self, name, **fields):
        return self.make(self.admin, name, shared=True, **fields)

    def names(self, member, **query):
        return [entity["name"] for entity in member.get(self.authority, **query)["entities"]]

    def guesses(self, member, words, **query):
        return [guess["name"] for guess in member.get(self.authority + "guesses/", words=words, **query)]

    def tasks(self, member):
        """In the order of their pages."""
        return sorted(self.held_tasks(member, preload=5), key=lambda task: task["page"]["index"])

    def spans(self, task, links):
        """A PER span on every occurrence of each key, with the link of the entity that it maps to, if any."""
        text = task["page"]["text"]
        return [
            {
                "start": start,
                "end": start + len(words),
                "label": self.labels["PER"],
                "link": (entity or {}).get("link", ""),
            }
            for words, entity in links.items()
            for start in range(len(text))
            if text.startswith(words, start)
        ]

    def link(self, member, task, links, expect=None, **fields):
        return self.answer(member, task, "labelled", expect, spans=self.spans(task, links), **fields)

    def draft(self, member, task, links, expect=None):
        path = f"{self.path}tasks/{task['id']}/draft/"
        return member.patch(path, expect, id=str(uuid.uuid4()), spans=self.spans(task, links))


def answered_links(task):
    """Those of its latest revision, in reading order."""
    return list(Task.objects.get(pk=task["id"]).latest.spans.order_by("start").values_list("link", flat=True))


def drafted_links(task):
    return [span["link"] for span in sorted(Task.objects.get(pk=task["id"]).draft, key=lambda span: span["start"])]
