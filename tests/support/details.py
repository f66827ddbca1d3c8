"""A span project whose spans have links, attributes and relations."""

from annotations.models import Entity
from tests.support.team import SpanTeam

TEXT = "Helen , child of Leda , left Troy ."
HELEN = (0, 5)
LEDA = (17, 21)
HELEN_URI = "http://www.wikidata.org/entity/Q164061"


class DetailTeam(SpanTeam):
    def __init__(self, admin, texts=(TEXT,), **settings):
        super().__init__(admin, texts, links_spans=True, **settings)
        self.role = self.define("attributes", name="role", type="choice", choices=["speaker", "addressee"])
        self.invoked = self.define("attributes", name="invoked", type="flag", description="Called upon")
        self.child_of = self.define("relation-labels", name="child of", description="From child to parent")
        Entity.objects.create(
            project=self.project,
            link="helen",
            name="Helen of Troy",
            aliases=["Helena"],
            type="PER",
            note="Ann's guess",
            outside_ids=[HELEN_URI],
        )
        Entity.objects.create(project=self.project, link="leda", name="Leda", type="PER")

    def define(self, route, **fields):
        """Returns its path."""
        return f"{self.path}{route}/{self.admin.post(f'{self.path}{route}/', **fields)['id']}/"

    def spans(self, link="helen", relation="child of", **attributes):
        """Helen with her details, and Leda."""
        helen, leda = ({"start": start, "end": end, "label": self.labels["PER"]} for start, end in (HELEN, LEDA))
        relations = [{"label": relation, "to": leda}] if relation else []
        return [helen | {"link": link, "attributes": attributes, "relations": relations}, leda | {"link": "leda"}]

    def save(self, member, expect=None, **details):
        task = self.held_tasks(member)[0]
        self.answer(member, task, "labelled", expect, spans=self.spans(**details))
        return task
