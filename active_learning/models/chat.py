"""What chat servers have replied, and how much more may be sent to them."""

from django.db import models

from active_learning.models.suggesters import Suggester
from annotations.models import Project


class ChatReply(models.Model):
    """One request that was paid for. The rows are both a project's cache and the record of its tokens."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    suggester = models.ForeignKey(Suggester, models.CASCADE, related_name="chat_replies", help_text="That asked.")
    key = models.CharField(max_length=64, help_text="A hash of the server's address, the model and the request.")
    model = models.CharField(max_length=255)
    content = models.TextField(help_text="As a JSON string, since it may hold characters that a database refuses.")
    finish_reason = models.CharField(max_length=20)
    token_limit = models.PositiveIntegerField()
    prompt_tokens = models.PositiveIntegerField(null=True, help_text="Null if the server did not count them.")
    answer_tokens = models.PositiveIntegerField(null=True)
    estimated_prompt_tokens = models.PositiveIntegerField()
    estimated_answer_tokens = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["project", "key"])]

    def __str__(self) -> str:
        return f"reply {self.key[:8]} of {self.model}"


class ChatAllowance(models.Model):
    """An admin's agreement that pages be sent as they are handed out. It ends at the first that it cannot cover."""

    suggester = models.OneToOneField(Suggester, models.CASCADE, primary_key=True, related_name="+")
    requests = models.PositiveIntegerField(help_text="How many are left.")

    def __str__(self) -> str:
        return f"allowance of suggester {self.pk}"
