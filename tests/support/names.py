"""A span project whose index of names is read as its screens read it."""

import csv
import io
import re

from annotations.models import Entity
from corpus.models import Book
from entities.indexing.job_kinds import update_now
from entities.models import Mention
from tests.support.team import SpanTeam, run_jobs

_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)*")


class NamesTeam(SpanTeam):
    """In its texts, only names have capitals."""

    def entity(self, name, **fields):
        return Entity.objects.create(project=self.project, link=name.lower().replace(" ", "-"), name=name, **fields)

    def spans(self, text, **links):
        """`links` has the entity for some of the words."""
        label = self.labels["PER"]
        return [
            {"start": found.start(), "end": found.end(), "label": label}
            | ({"link": links[found[0]].link} if found[0] in links else {})
            for found in _NAME.finditer(text)
        ]

    def link(self, member, **links):
        """Mark the names on the next page. Returns the task."""
        (task,) = self.held_tasks(member)
        self.answer(member, task, "labelled", spans=self.spans(task["page"]["text"], **links))
        return task

    def tag(self, *identifiers):
        """Store what a faultless tagger would find."""
        for book in Book.objects.filter(identifier__in=identifiers):
            self.project.tagged_books.filter(book=book).delete()
            tagged = self.project.tagged_books.create(book=book, ready_tagger="faultless")
            for page in book.pages.all():
                for span in self.spans(page.text):
                    mention = Mention(tagged=tagged, page=page, label_id=span["label"], chance=1)
                    mention.text_version = page.text_version
                    mention.place_on(page.text, span["start"], span["end"])
                    mention.save()
        update_now(self.project)

    def read(self, route="", member=None, expect=None, **query):
        run_jobs()
        return (member or self.admin).get(f"{self.path}names/{route}", expect, **query)

    def names(self, member=None, **query):
        return {name["name"]: name for name in self.read("", member, **query)["names"]}

    def counts(self, member=None, **query):
        return {name: row[query.get("by", "mentions")] for name, row in self.names(member, **query).items()}

    def move(self, name, expect=None, to=None, **body):
        names = self.names()
        body |= {"to": names[to]["id"]} if to else {}
        return self.admin.post(f"{self.path}names/{names[name]['id']}/move/", expect, **body)

    def table(self, file):
        content = self.admin.download(f"{self.path}names/export/{file}").decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(content)))
