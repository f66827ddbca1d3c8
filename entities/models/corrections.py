"""People's corrections of how the machine grouped names."""

from django.db import models

from annotations.models import Label, Project
from corpus.models import Book


class GroupCorrection(models.Model):
    """Puts the unlinked mentions of one wording in one book under a name. It holds no offsets, so it outlasts tagging.

    Corrections apply in the order of their ids.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="group_corrections")
    book = models.ForeignKey(Book, models.CASCADE, related_name="+")
    label = models.ForeignKey(Label, models.CASCADE, related_name="+")
    wording = models.TextField(help_text="Its key, which ignores case and punctuation.")
    only_from = models.TextField(blank=True, help_text="An identity, if the wording was under several names.")
    to = models.TextField(help_text="The identity of the name.")
    is_merge = models.BooleanField(help_text="Wordings that the machine later groups with this one follow it.")

    def __str__(self) -> str:
        return f"{self.wording} in book {self.book_id}"
