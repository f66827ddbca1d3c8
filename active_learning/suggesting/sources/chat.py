"""A language model on an OpenAI-compatible chat server."""

from typing import Any

from rest_framework import serializers

from active_learning.models import ChatAllowance, Suggester
from active_learning.suggesting.labels import note_labels
from active_learning.suggesting.servers import CHAT, server_named, server_names
from active_learning.suggesting.sources.base import Content, Reader, Report, Seen, Source
from active_learning.suggesting.sources.chat_prompts import is_outdated, new_state, prompt_of
from active_learning.suggesting.sources.chat_replies import ChatReader
from annotations.models import Project
from formats.messages import counted
from suggesters.chat.questions import ANSWER_TOKENS, Questioner


class ChatSettings(serializers.Serializer):
    server = serializers.CharField(max_length=80)
    model = serializers.CharField(max_length=255)
    examples = serializers.IntegerField(min_value=0, max_value=8, default=3)
    words_per_request = serializers.IntegerField(min_value=50, max_value=3000, allow_null=True, default=None)
    answer_tokens = serializers.IntegerField(min_value=64, max_value=32_000, default=ANSWER_TOKENS)


class ChatServer(Source):
    name = "chat"
    title = "Language model"
    settings_form = ChatSettings
    choice_setting = "server"
    is_metered = True

    def choices(self) -> list[str]:
        return server_names(CHAT)

    def why_not_offered(self) -> str:
        return "" if self.choices() else "The site's setting SCANSION_SUGGESTER_SERVERS names no chat server."

    def why_unavailable(self, suggester: Suggester) -> str:
        if reason := super().why_unavailable(suggester):
            return reason
        if self.reads_held_pages(suggester) or suggester.waiting_pages.filter(requested=True).exists():
            return ""
        if suggester.chat_replies.exists():
            return "No agreed requests are left. It sends more only after an admin has agreed to a new estimate."
        return "It sends pages only after an admin has seen an estimate and agreed to it."

    def notes(self, suggester: Suggester) -> list[str]:
        notes = []
        if allowance := ChatAllowance.objects.filter(suggester=suggester).first():
            notes.append(f"It may still send {counted(allowance.requests, 'request')} for pages to come.")
        if is_outdated(suggester):
            notes.append("Your guidelines, labels or examples have changed. Renew its prompt under Send pages.")
        return notes

    def reads_held_pages(self, suggester: Suggester) -> bool:
        return ChatAllowance.objects.filter(suggester=suggester).exists()

    def stop(self, suggester: Suggester) -> None:
        ChatAllowance.objects.filter(suggester=suggester).delete()

    def default_name(self, settings: dict[str, Any]) -> str:
        return str(settings["model"])

    def prepare(self, project: Project, suggester: Suggester | None, settings: dict[str, Any], content: Content) -> Any:
        """The prompt is kept where it can be, since a new one makes every cached reply useless."""
        super().prepare(project, suggester, settings, content)
        if suggester and suggester.state["example_count"] == settings["examples"]:
            return suggester.state
        return new_state(project, settings["examples"])

    def set_up(self, suggester: Suggester, content: Content, prepared: Any) -> None:
        if prepared != suggester.state:
            suggester.store(state=prepared, label_map=prepared["label_ids"])
        note_labels(suggester, prepared["label_ids"], replace=True)

    def seen(self, suggester: Suggester) -> Seen:
        return Seen(frozenset(suggester.state["seen_books"]), frozenset(suggester.state["seen_pages"]))

    def reader(self, suggester: Suggester, report: Report) -> Reader:
        return ChatReader(suggester, questioner_of(suggester), report)


def questioner_of(suggester: Suggester) -> Questioner:
    settings = suggester.settings
    server = server_named(settings["server"], CHAT)
    prompt = prompt_of(suggester)
    return Questioner(server, settings["model"], prompt, settings["words_per_request"], settings["answer_tokens"])
