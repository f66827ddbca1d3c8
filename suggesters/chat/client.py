"""Asking for a chat completion: fitting the request to what a server takes, and waiting while it is busy."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

from suggesters.base import SuggesterFailed
from suggesters.chat.prompting import Message
from suggesters.servers import Server, ServerBusy, ServerRefused, post_json

OnWait = Callable[[str], None]  # told often what is being waited for; it may raise, to stop the wait

LONGEST_WAIT = 600  # seconds, for one request
_SECONDS_TO_ANSWER = 600  # a model on a CPU writes a few tokens a second
_FIRST_WAIT = 1
_WAIT_STEP = 0.5
_MOST_TOKENS = 10**8
_SHORTEST_SECRET = 12  # a shorter key is a placeholder, such as "ollama"
_BAD_REQUEST = (400, 422, 500, 501)  # llama.cpp has used 500 for a request that it does not take
_ABOUT_THE_FORMAT = re.compile(r"response_format|json_schema|json_object|schema|grammar|guided|structured", re.I)
_ABOUT_THE_CONTEXT = re.compile(r"context[ _](size|length|window)|maximum (context|model length)", re.I)
_ABOUT_THE_CONTENT = re.compile(r"content (management|filter)|usage polic", re.I)
_ABOUT_THE_SYSTEM_ROLE = re.compile(r"system role|roles must alternate|support 'system'", re.I)
_OUT_OF_CREDIT = re.compile(r"exceeded your current quota|insufficient[ _]quota", re.I)


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    schema: dict[str, Any]  # of the answer
    token_limit: int


@dataclass(frozen=True)
class Completion:
    content: str
    finish_reason: str  # "length" if it was cut short
    token_limit: int  # that it was asked for with
    prompt_tokens: int | None = None  # None if the server did not count
    answer_tokens: int | None = None


class ChatClient:
    """It remembers what its server has turned down, so each option is tried only once."""

    def __init__(self, server: Server, model: str, on_wait: OnWait, longest_wait: float = LONGEST_WAIT) -> None:
        self._server = server
        self._model = model
        self._on_wait = on_wait
        self._longest_wait = longest_wait
        self._formats = ["json_schema", "json_object"]
        self._limit_name = "max_tokens"
        self._takes_temperature = True
        self._takes_system_role = True

    def complete(self, request: Request) -> Completion:
        waited = 0.0
        while True:
            try:
                reply = post_json(self._server, "chat/completions", self._body(request), seconds=_SECONDS_TO_ANSWER)
            except ServerBusy as busy:
                waited += self._wait(busy, waited)
            except ServerRefused as refusal:
                if refusal.status == 400 and _ABOUT_THE_CONTENT.search(str(refusal)):  # other pages may pass
                    return Completion("", "content_filter", request.token_limit, prompt_tokens=0, answer_tokens=0)
                self._adapt_or_fail(refusal)
            else:
                return self._completion(reply, request.token_limit)

    def _body(self, request: Request) -> dict[str, Any]:
        messages = list(request.messages)
        if not self._takes_system_role:
            system, first, *rest = messages
            messages = [{"role": "user", "content": f"{system['content']}\n\n{first['content']}"}, *rest]
        body: dict[str, Any] = {"model": self._model, "messages": messages, self._limit_name: request.token_limit}
        if self._takes_temperature:
            body["temperature"] = 0
        if self._formats:
            body["response_format"] = {"type": self._formats[0]}
        if "json_schema" in self._formats:
            body["response_format"]["json_schema"] = {"name": "annotation", "strict": True, "schema": request.schema}
        return body

    def _adapt_or_fail(self, refusal: ServerRefused) -> None:
        """Every reply is checked as it is read, so it is safe to do without the schema."""
        said = str(refusal).removeprefix(self._server.name)
        if refusal.status == 404 and "model" not in said:
            raise SuggesterFailed(f"{refusal} The address of a chat server usually ends in /v1.") from None
        if refusal.status not in _BAD_REQUEST:
            raise refusal
        if _ABOUT_THE_CONTEXT.search(said):
            advice = "Use fewer examples, words or answer tokens, or give the server a larger context."
            raise SuggesterFailed(f"{refusal} {advice}") from None
        if "max_tokens" in said and "max_completion_tokens" in said and self._limit_name == "max_tokens":
            self._limit_name = "max_completion_tokens"
        elif "temperature" in said and self._takes_temperature:
            self._takes_temperature = False
        elif _ABOUT_THE_SYSTEM_ROLE.search(said) and self._takes_system_role:
            self._takes_system_role = False
        elif self._formats and (refusal.status in (400, 422) or _ABOUT_THE_FORMAT.search(said)):
            del self._formats[0]  # not every server says what it turned down
        else:
            raise refusal

    def _wait(self, busy: ServerBusy, waited: float) -> float:
        """Wait as long as the server asks. If it does not say, each wait is as long as all those before it."""
        if _OUT_OF_CREDIT.search(str(busy)):
            raise SuggesterFailed(str(busy).replace("is busy", "is out of credit", 1)) from None
        seconds = max(_FIRST_WAIT, waited if busy.seconds is None else busy.seconds)
        if waited + seconds > self._longest_wait:
            raise busy
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            self._on_wait(f"{self._server.name} is busy. Trying again in {ceil(left)} s.")
            time.sleep(min(left, _WAIT_STEP))
        return seconds

    def _completion(self, reply: dict[str, Any], token_limit: int) -> Completion:
        choices = reply.get("choices")
        choice = choices[0] if isinstance(choices, list) and choices else None
        if not isinstance(choice, dict) or not isinstance(choice.get("message"), dict):
            raise SuggesterFailed(f"{self._server.name} did not reply with a chat completion. Check its address.")
        content = _text_of(choice["message"].get("content"))
        if len(self._server.key) >= _SHORTEST_SECRET:  # replies are stored
            content = content.replace(self._server.key, "")
        finish_reason = "content_filter" if choice["message"].get("refusal") else choice.get("finish_reason")
        return Completion(
            content=content,
            finish_reason=finish_reason if finish_reason in ("length", "content_filter") else "stop",
            token_limit=token_limit,
            prompt_tokens=_count(reply.get("usage"), "prompt_tokens"),
            answer_tokens=_count(reply.get("usage"), "completion_tokens"),
        )


def _text_of(content: object) -> str:
    """Some servers give a list of parts, with the model's thoughts among them."""
    if isinstance(content, list):
        return "".join(
            str(part.get("text")) for part in content if isinstance(part, dict) and part.get("type") == "text"
        )
    return content if isinstance(content, str) else ""


def _count(usage: object, name: str) -> int | None:
    count = usage.get(name) if isinstance(usage, dict) else None
    return count if type(count) is int and 0 <= count < _MOST_TOKENS else None
