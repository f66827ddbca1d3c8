import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.support.chat_server import MODEL, MockChat
from tests.support.files import write

KEY = "sk-only-for-these-tests"
TEXTS = '{"id": "a", "text": "Helen left Troy."}\n{"id": "b", "text": "It rained."}\n'


@pytest.fixture
def chat(tmp_path, monkeypatch):
    gold = "Priam\tB-PER\nruled\tO\nIlium\tB-LOC\n"
    monkeypatch.chdir(
        write(tmp_path, {"in.jsonl": TEXTS, "gold.tsv": gold, "rules.md": "\ufeffNo titles.\r\nNo gods."})
    )
    monkeypatch.setenv("SCANSION_CHAT_KEY", KEY)
    with MockChat(key=KEY) as chat:
        yield chat


def tag(chat, *flags):
    printed = io.StringIO()
    fixed = [chat.url, "in.jsonl", "--chat", f"--chat-model={MODEL}", "--cache=replies", "--out=out.jsonl"]
    call_command("tag_ner", *fixed, *flags, stdout=printed, stderr=printed)
    return printed.getvalue()


def rows(tmp_path):
    return [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]


def test_it_shows_the_estimate_first_and_pays_once(chat, tmp_path):
    flags = ["--examples=gold.tsv", "--guidelines=rules.md"]
    with pytest.raises(CommandError, match=r"2 requests, with about \d+ prompt tokens"):
        tag(chat, *flags)
    assert (chat.requests, (tmp_path / "out.jsonl").exists()) == ([], False)

    printed = tag(chat, *flags, "--send")
    assert f"Prompt tokens used: {chat.usage['prompt_tokens']}" in printed
    system, example, *_ = chat.requests[0]["messages"]
    assert "\nNo titles.\nNo gods." in system["content"]
    assert "Priam ruled Ilium" in example["content"]
    assert [[span["label"] for span in row["spans"]] for row in rows(tmp_path)] == [["PER", "LOC"], []]

    assert "Replies taken from the cache: 2" in tag(chat, *flags)
    assert len(chat.requests) == 2


def test_a_text_with_no_usable_answer_is_skipped_where_the_format_can_say_so(chat, tmp_path):
    chat.script = ["I would rather not."]
    with pytest.raises(CommandError, match="cannot mark a text as skipped"):
        tag(chat, "--label=PER", "--send", "--out=out.tsv")
    assert "Texts written as skipped: 1" in tag(chat, "--label=PER", "--send")
    assert [row.get("status") for row in rows(tmp_path)] == ["skipped", None]


def test_page_labels(chat, tmp_path):
    chat.names = {"Helen": "epic"}
    tag(chat, "--page-labels", "--label=epic", "--label=other", "--send")
    assert [row["page_label"] for row in rows(tmp_path)] == ["epic", "other"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "needs labels"),
        (["--label=ORG", "--examples=gold.tsv"], "no short labelled text"),
        (["--label=PER", "--guidelines=missing.md"], "missing.md"),
        (["--label=PER", "--cache=rules.md"], "rules.md"),
    ],
)
def test_a_mistake_is_named_before_anything_is_sent(chat, flags, message):
    with pytest.raises(CommandError, match=message):
        tag(chat, "--send", *flags)
    assert chat.requests == []
