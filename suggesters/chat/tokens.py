"""Guessing how many tokens a request will take, with no tokenizer and without asking the server."""

from collections.abc import Sequence
from math import ceil

from suggesters.chat.answers import ideal_answer
from suggesters.chat.prompting import Message, Prompt, as_data

_BYTES_PER_TOKEN = 3.6  # counting bytes allows for scripts that take more tokens than English
_TOKENS_PER_MESSAGE = 5  # for its role, and the marks round it
_SHORTEST_ANSWER = 8
_USUAL_ANSWER_SHARE = 1.0  # an answer's length against its text's, where no examples show it


def tokens_in(text: str) -> int:
    return ceil(len(text.encode(errors="replace")) / _BYTES_PER_TOKEN)


def prompt_tokens(messages: Sequence[Message]) -> int:
    return sum(tokens_in(message["content"]) + _TOKENS_PER_MESSAGE for message in messages)


def answer_share(prompt: Prompt) -> float:
    """How long an answer is likely to be, against its text."""
    if prompt.task.whole_page:
        return 0
    if not prompt.examples:
        return _USUAL_ANSWER_SHARE
    answers = sum(tokens_in(as_data(ideal_answer(prompt.task, example))) for example in prompt.examples)
    return answers / sum(tokens_in(example.text) for example in prompt.examples)


def answer_tokens(text: str, share: float, limit: int) -> int:
    return min(limit, max(_SHORTEST_ANSWER, round(tokens_in(text) * share)))
