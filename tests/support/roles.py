"""Line-roles projects, driven through the API."""

from poems.role_spans import filled_lines
from tests.support.team import Team


def role_spans(text, roles, labels):
    """Gives the roles to the first lines that are not empty."""
    pairs = zip(filled_lines(text), roles, strict=False)
    return [{"start": line.start, "end": line.end, "label": labels[role]} for line, role in pairs]


class RoleTeam(Team):
    def __init__(self, admin, **settings):
        super().__init__(admin, template="line-roles", **settings)

    def assign(self, page, *members):
        """Returns each one's task for the page."""
        self.admin.patch(self.path, batches_only=True)
        self.batch(*members, source="list", page_ids=[page.pk], overlap_share=1 if len(members) > 1 else 0)
        return [self.held_tasks(member)[0] for member in members]

    def suggested(self, member, task):
        names = {pk: name for name, pk in self.labels.items()}
        return [names[span["label"]] for span in member.get(f"{self.path}tasks/{task['id']}/suggested-roles/")["spans"]]

    def spans(self, task, roles):
        return role_spans(task["page"]["text"], roles, self.labels)

    def give(self, member, task, roles, **fields):
        return self.answer(member, task, "labelled", spans=self.spans(task, roles), **fields)
