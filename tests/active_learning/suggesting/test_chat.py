"""A language model as a project's suggester."""

import json
import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from active_learning.models import ChatReply, Suggester
from active_learning.suggesting.runs import runs_of
from annotations.models import BookSplit
from jobs.models import Job, JobState, Queue
from jobs.running import drain
from tests.support.chat_server import MODEL, MockChat, busy, cut_short
from tests.support.services import wait_until
from tests.support.suggesting import add, asked, end_pauses, path_of, served, state_of, words
from tests.support.team import SpanTeam, Team, add_book, run_jobs

KEY = "sk-only-for-these-tests"
BOOKS = {
    "train": ["Helen walked slowly along the shore.", "Helen sang nothing but old ballads."],
    "dev": ["Helen counted seven ships at dawn.", "Helen wove a purple web indoors."],
    "test": ["Helen forgot where the keys were.", "Helen laughed, and then it rained."],
}


@pytest.fixture
def chat(settings):
    with MockChat({"Helen": "PER"}, KEY) as mock:
        settings.SUGGESTER_SERVERS = {"local": {"protocol": "chat", "url": mock.url, "key": KEY}}
        yield mock


def on_three_books(admin, team_class):
    for book, texts in BOOKS.items():
        add_book(book, texts)
    team = team_class(admin)
    BookSplit.objects.bulk_create(BookSplit(project=team.project, book=book, split=book) for book in BOOKS)
    return team


@pytest.fixture
def team(admin):
    return on_three_books(admin, SpanTeam)


@pytest.fixture
def labelled(team):
    while held := team.held_tasks(team.admin):
        team.mark(team.admin, held[0], (0, 5, "PER"))
    Job.objects.all().delete()  # no model need be trained
    return team


def add_model(team, expect=None, **settings):
    return add(team, "chat", expect, settings={"server": "local", "model": MODEL} | settings)


def estimate(team, model, **query):
    return team.admin.get(path_of(team, model) + "estimate/", **query)


def agree(team, model, shown=None, expect=None, **query):
    shown = shown or estimate(team, model, **query)
    figures = {name: shown[name] for name in ("version", "scope", "pages", "requests")}
    return team.admin.post(path_of(team, model) + "allowance/", expect, **figures)


def examples_in(request):
    return [json.loads(message["content"])["text"] for message in request["messages"][1:-1:2]]


def test_nothing_is_sent_until_an_admin_agrees_and_no_more_than_was_agreed(team, chat):
    model = add_model(team)
    tasks = team.held_tasks(team.admin, preload=2)
    assert not served(team, tasks[0])["spans"]
    team.admin.post(path_of(team, model) + "reading/", 409, scope="coming")
    shown = estimate(team, model, scope="coming", pages=2)
    assert (shown["pages"], shown["requests"], shown["allowed_requests"], chat.requests) == (2, 2, 0, [])
    assert "agreed" in state_of(team, model)["unavailable"]

    assert [agree(team, model, shown)["allowed_requests"] for _ in range(2)] == [2, 2]
    assert state_of(team, model)["notes"] == ["It may still send 2 requests for pages to come."]
    team.admin.post(path_of(team, model) + "reading/", 409, scope="coming")
    end_pauses()
    assert chat.texts == [task["page"]["text"] for task in tasks[:2]]
    used_up = state_of(team, model)
    assert (used_up["last_error"], used_up["job"], used_up["notes"]) == ("", None, [])
    assert used_up["unavailable"].startswith("No agreed requests are left")
    assert words(team, tasks[0]) == [("Helen", "PER", MODEL)]

    again = estimate(team, model, scope="coming", pages=3)
    assert (again["requests"], again["cached_requests"]) == (1, 2)
    used = {"requests": 2, "prompt_tokens": chat.usage["prompt_tokens"], "unusable": 0}
    assert again["used"] == used | {"answer_tokens": chat.usage["completion_tokens"]}
    agree(team, model, again)
    assert words(team, tasks[2]) == [("Helen", "PER", MODEL)]
    assert (len(chat.requests), state_of(team, model)["last_error"]) == (3, "")


def test_an_agreement_holds_only_for_what_was_shown(team, chat):
    model = add_model(team)
    shown = estimate(team, model, scope="coming")
    agree(team, model, shown | {"requests": 5}, expect=409)
    agree(team, model, shown)
    team.admin.patch(path_of(team, model), settings={"model": "a dearer one"})
    agree(team, model, shown, expect=409)
    assert estimate(team, model)["allowed_requests"] == 0
    agree(team, model, scope="coming")
    team.admin.send("delete", path_of(team, model) + "allowance/")
    served(team, team.held_tasks(team.admin)[0])
    assert chat.requests == []


def test_examples_come_from_train_books_which_are_not_scored(labelled, chat):
    team = labelled
    team.publish({"text": "Mark queens too.", "label": team.labels["PER"]}, text="Names only.")
    model = add_model(team)
    shown = estimate(team, model)
    assert (shown["examples"], shown["example_books"], shown["requests"]) == (2, ["train"], 4)
    assert "Names only." in shown["instructions"]
    assert "Mark queens too." in shown["instructions"]
    agree(team, model, shown)
    run_jobs()
    assert sorted(chat.texts) == sorted(BOOKS["dev"] + BOOKS["test"])
    assert {tuple(sorted(examples_in(request))) for request in chat.requests} == {tuple(sorted(BOOKS["train"]))}
    assert chat.requests[0]["messages"][0]["content"] == shown["instructions"]
    assert runs_of(team.project)[-1].seen().books == {"train"}
    assert state_of(team, model)["pages_read"] == 4


def test_a_second_annotator_is_not_given_an_examples_answer(labelled, chat):
    team = labelled
    model = add_model(team, examples=1)
    team.admin.patch(team.path + "suggesters/plan/", suggest_on_overlap=True)
    colleague = team.add("colleague")
    team.batch(colleague, source="list", list_text="train 1\ntrain 2")
    tasks = team.held_tasks(colleague, preload=1)
    agree(team, model, scope="coming")
    suggested = {t["page"]["text"]: [by for *_, by in words(team, t, colleague) if by == MODEL] for t in tasks}
    (example,) = (each["text"] for each in Suggester.objects.get().state["prompt"]["examples"])
    assert suggested[example] == []
    assert sorted(map(examples_in, chat.requests)) == [[], [example]]
    assert example not in examples_in(chat.requests[chat.texts.index(example)])


def test_the_prompt_is_fixed_until_it_is_renewed(team, chat):
    model = add_model(team)
    first = estimate(team, model)
    team.admin.post(path_of(team, model) + "prompt/")
    assert (estimate(team, model), first["outdated"]) == (first, False)

    team.admin.patch(f"{team.path}labels/{team.labels['PER']}/", name="HUMAN")
    team.admin.patch(path_of(team, model), settings={"answer_tokens": 500})
    kept = estimate(team, model, scope="coming")
    assert (kept["outdated"], kept["instructions"]) == (True, first["instructions"])
    agree(team, model, kept)
    assert words(team, team.held_tasks(team.admin)[0]) == [("Helen", "HUMAN", MODEL)]

    assert team.admin.post(path_of(team, model) + "prompt/")["pages_read"] == 0
    renewed = estimate(team, model, scope="coming")
    assert (renewed["outdated"], renewed["allowed_requests"], renewed["cached_requests"]) == (False, 0, 0)
    assert "HUMAN" in renewed["instructions"]


def test_a_failed_run_and_a_suggester_added_again_pay_only_once(labelled, chat):
    team = labelled
    model = add_model(team)
    chat.script = [lambda handler: handler.complete(), lambda handler: handler.fail(500, f"No GPU for {KEY}")]
    agree(team, model)
    end_pauses()
    shown = [state_of(team, model), estimate(team, model)]
    assert "No GPU" in shown[0]["last_error"]
    assert shown[1]["allowed_requests"] == 3
    end_pauses()
    assert (len(chat.requests), ChatReply.objects.count()) == (5, 4)
    assert KEY not in str([shown, *(list(table.objects.values()) for table in (Job, Suggester, ChatReply))])

    team.admin.send("delete", path_of(team, model))
    again = add_model(team)
    assert agree(team, again)["cached_requests"] == 4
    end_pauses()
    assert (len(chat.requests), state_of(team, again)["pages_read"]) == (5, 4)


def test_a_page_with_an_unusable_reply_is_not_read_and_holds_up_no_other(labelled, chat):
    team = labelled
    model = add_model(team)
    chat.script = [cut_short('{"mentions": [\0'), '{"mentions": [{"text": "Paris", "label": "PER"}], "regions": []}']
    agree(team, model)
    for _ in range(3):
        end_pauses()
    state = state_of(team, model)
    assert (state["pages_read"], state["pages_failed"], state["dropped"], len(chat.requests)) == (3, 1, 1, 4)
    assert "cut short" in state["last_error"]

    team.admin.patch(path_of(team, model), settings={"answer_tokens": 4000})
    assert agree(team, model)["requests"] == 1
    end_pauses()
    assert (state_of(team, model)["pages_read"], len(chat.requests)) == (4, 5)


def test_a_long_retry_after_frees_the_worker_and_loses_no_page(labelled, chat):
    model = add_model(labelled)
    chat.script = [busy("3000")] * 12
    agree(labelled, model)
    end_pauses()
    assert len(chat.requests) == 1
    assert Job.objects.get(state=JobState.QUEUED).not_before > timezone.now() + timedelta(seconds=2900)
    for _ in range(12):
        end_pauses()
    assert state_of(labelled, model)["pages_read"] == 4


@pytest.mark.parametrize("is_busy", [True, False])
def test_a_run_can_be_stopped_while_the_server_is_busy_or_slow(labelled, chat, is_busy):
    def work():
        drain(Queue.SUGGESTING)
        connection.close()

    team = labelled
    model = add_model(team)
    may_answer = threading.Event()
    chat.script = [busy("15") if is_busy else lambda handler: may_answer.wait() and handler.complete()]
    agree(team, model)
    worker = threading.Thread(target=work)
    worker.start()
    try:
        wait_until(lambda: chat.requests, "the server is called")
        team.admin.send("delete", path_of(team, model) + "allowance/")
        wait_until(lambda: not worker.is_alive(), "the job ends")
    finally:
        may_answer.set()
    assert Job.objects.get(kind="run_suggester").state == JobState.CANCELLED
    if not is_busy:
        wait_until(ChatReply.objects.exists, "the late reply is kept")
    assert (len(chat.requests), estimate(team, model)["requests"]) == (1, 4 if is_busy else 3)


def test_later_estimates_are_corrected_by_what_the_server_counted(team, chat):
    model = add_model(team)
    chat.script = ["<think>" + "Hm. " * 500 + '</think>{"mentions": [], "regions": []}'] * 5
    assert agree(team, model, scope="coming", pages=5)["answer_tokens"] < 100
    for _ in range(5):
        (task,) = team.held_tasks(team.admin)
        asked(team, task)
        end_pauses()
        team.mark(team.admin, task)
    assert 400 < estimate(team, model, scope="coming")["answer_tokens"] < 600


def test_it_suggests_page_labels(admin, chat):
    team = on_three_books(admin, Team)
    chat.names = {"Helen": "POETRY"}
    team.admin.patch(team.path + "suggesters/plan/", suggest_on_random_sample=True)
    agree(team, add_model(team), scope="coming")
    assert served(team, team.held_tasks(admin)[0])["label"]["label"] == team.labels["POETRY"]


def test_only_a_server_that_the_site_names_will_do(team, chat, settings):
    add_model(team, 400, server=chat.url)
    model = add_model(team)
    estimate(team, add(team, "word_list", text="Helen\tPER"), expect=400)
    settings.SUGGESTER_SERVERS = {}
    estimate(team, model, expect=409)


def test_a_project_is_deleted_with_its_replies(team, chat):
    agree(team, add_model(team), scope="coming")
    served(team, team.held_tasks(team.admin)[0])
    assert ChatReply.objects.exists()
    team.admin.send("delete", team.path)
    run_jobs()
    assert not ChatReply.objects.exists()


def test_a_source_named_after_its_model_follows_a_change_of_model(team, chat):
    first, second = add_model(team), add_model(team)
    for model, name in ((first, "larger"), (second, "larger (2)")):
        changed = team.admin.patch(path_of(team, model), name=model["name"], settings={"model": "larger"})
        assert changed["name"] == name
    team.admin.patch(path_of(team, first), name="Oracle")
    assert team.admin.patch(path_of(team, first), settings={"model": MODEL})["name"] == "Oracle"


def test_its_row_says_when_its_prompt_is_out_of_date(team, chat):
    model = add_model(team)
    team.admin.patch(team.path, instructions="Mark gods too.")
    assert "Renew its prompt" in state_of(team, model)["notes"][0]
    assert team.admin.post(path_of(team, model) + "prompt/")["notes"] == []


def test_no_request_is_spent_on_a_gold_page_that_would_not_be_scored(labelled, chat, monkeypatch):
    model = add_model(labelled)
    assert estimate(labelled, model, scope="gold")["pages"] == 4
    reprint = labelled.project.draws.filter(book__identifier="dev").first().page_id
    monkeypatch.setattr("active_learning.evidence.gold.sharing_a_poem_with", lambda *_: {reprint})
    assert estimate(labelled, model, scope="gold")["pages"] == 3
