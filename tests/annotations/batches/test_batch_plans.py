"""A batch gets the pages and answers of its plan, or says what it lacks."""

import random
import uuid
from collections import Counter
from importlib import import_module

import pytest
from django.apps import apps

from annotations.models import Batch, Opening, Task
from annotations.queue.draws import ChosenItem, queue_draws
from corpus.models import Book
from jobs.models import Queue
from jobs.running import drain
from tests.support import files
from tests.support.team import Team, add_book

LONG_AGO = "2000-01-01T00:00Z"


def info(team, batch):
    return next(each for each in team.report("batches") if each["id"] == batch["id"])


def answers_in(team, batch):
    return [row for row in team.rows() if row["batch"] == batch["id"] and not row["surplus"]]


def import_labels(team, author, book, *leaves):
    """Without the jobs that would train a model."""
    table = "book,leaf,label,annotator\n" + "".join(f"{book},{leaf},PROSE,{author}\n" for leaf in leaves)
    upload = str(uuid.uuid4())
    team.admin.client.put(f"/api/uploads/{upload}/?path=a.csv", table, content_type="application/octet-stream")
    team.admin.post(team.path + "imports/", upload=upload)
    drain(Queue.IMPORTS)


def delete_book(team, identifier):
    return team.admin.client.delete(f"/api/books/{Book.objects.get(identifier=identifier).pk}/").status_code == 204


@pytest.mark.parametrize("pages", [10, 7])
def test_the_open_queue_takes_only_the_pages_that_a_batch_can_spare(admin, pages):
    team = Team(admin, pages=10)
    people = [team.add(name) for name in "abc"]
    batch = team.batch(*people, pages=pages, overlap_share=0.4)
    for person in people:
        team.finish(person, "PROSE")
    planned = pages + round(0.4 * pages)
    assert info(team, batch)["headway"] == {"labelled": planned, "skipped": 0, "left": 0}
    assert len({row["leaf"] for row in answers_in(team, batch)}) == pages
    assert len({row["leaf"] for row in team.rows()}) == 10


def test_the_open_queue_still_gives_second_opinions_and_gets_the_rest_when_the_batch_closes(admin):
    team = Team(admin, pages=6, overlap_share=1)
    queue_draws(team.project, [ChosenItem()] * 6)
    team.work(admin, ["PROSE"] * 2)
    batch = team.batch(team.add("a"), pages=3)
    other = team.add("b")
    assert len(team.finish(other, "PROSE")) == 3
    admin.patch(f"{team.path}batches/{batch['id']}/", state="closed")
    assert len(team.finish(other, "PROSE")) == 3


def test_later_batches_leave_a_batch_from_the_mix_its_pages(admin):
    team = Team(admin, pages=8, batches_only=True)
    a = team.add("a")
    first = team.batch(a, pages=6)
    b = team.add("b")
    assert "“Batch 1” short by 6 pages" in team.batch(b, source="list", list_text="book 1-8", expect=400)["detail"]
    plan = team.batch(b, source="filter", route="batches/plan/")
    assert (plan["pages"], plan["notes"]) == (2, ["Left out, because they are kept for “Batch 1”: 6 pages."])
    team.batch(b, source="filter")
    assert "kept for “Batch 1”" in team.batch(b, pages=1, expect=400)["detail"]
    assert [len(team.finish(person, "PROSE")) for person in (b, a)] == [2, 6]
    assert info(team, first)["lacking"] is None


def test_a_late_answer_does_not_cost_a_batch_a_page(admin):
    team = Team(admin, pages=3)
    (late,) = team.held_tasks(admin)
    Task.objects.update(lease_until=LONG_AGO)
    a = team.add("a")
    batch = team.batch(a, pages=3)
    team.answer(admin, late, "PROSE")
    team.finish(a, "PROSE")
    assert len(answers_in(team, batch)) == 3


def test_a_batch_says_what_an_import_took_and_goes_on_when_books_are_added(admin):
    team = Team(admin, pages=4)
    a = team.add("a")
    b = team.add("b")
    batch = team.batch(a, b, pages=4, overlap_share=1)
    import_labels(team, "earlier", "book", 1)
    lacking = {"pages": 1, "answers": 2, "waiting_pages": 1, "waiting_answers": 2}
    assert info(team, batch)["lacking"] == lacking
    assert [len(team.finish(person, "PROSE")) for person in (a, b)] == [3, 3]
    assert info(team, batch)["headway"] == {"labelled": 6, "skipped": 0, "left": 2}

    add_book("more", ["One more page"])
    assert [len(team.finish(person, "PROSE")) for person in (a, b)] == [1, 1]
    assert info(team, batch)["lacking"] is None


@pytest.mark.parametrize(("source", "answered"), [("list", 0), ("mix", 2)])
def test_a_deleted_book_leaves_a_list_short_while_the_mix_chooses_again(admin, source, answered):
    add_book("mistake", ["One", "Two"])
    team = Team(admin, batches_only=True)
    a = team.add("a")
    batch = team.batch(a, source=source, list_text="mistake", pages=2)
    team.held_tasks(a, preload=3)
    assert delete_book(team, "mistake")
    now = info(team, batch)
    assert (now["lacking"]["pages"], now["lacking"]["answers"], now["headway"]["left"]) == (2, 2, 2)
    add_book("right", ["Three", "Four"])
    assert len(team.finish(a, "PROSE")) == answered


def test_a_closed_batch_says_what_it_gave_up(admin):
    team = Team(admin, pages=5)
    a = team.add("a")
    batch = team.batch(a, pages=5)
    team.work(a, ["PROSE"] * 2)
    closed = admin.patch(f"{team.path}batches/{batch['id']}/", state="closed")
    assert (closed["planned_answers"], closed["headway"]["left"], closed["lacking"]["answers"]) == (5, 0, 3)


def test_the_upgrade_finds_the_plans_of_running_batches_even_if_they_have_lost_pages(admin):
    team = Team(admin, pages=8, batches_only=True)
    people = [team.add(name) for name in "abc"]
    whole, short = (team.batch(*people, pages=4, overlap_share=0.5, annotators_per_overlap=3) for _ in range(2))
    team.work(people[0], ["PROSE"])
    Opening.objects.filter(batch=short["id"], slot=0).delete()
    Batch.objects.update(answers=0)
    import_module("annotations.migrations.0009_batch_plans").count_planned_answers(apps, None)
    assert [info(team, batch)["planned_answers"] for batch in (whole, short)] == [8, 8]
    assert (info(team, whole)["lacking"], info(team, short)["lacking"]["pages"]) == (None, 1)


def test_skipped_pages_reach_someone_when_people_get_only_their_batches(admin):
    team = Team(admin, pages=2, batches_only=True)
    a = team.add("a")
    team.batch(a, pages=2)
    b = team.add("b")
    skipped, _ = team.work(a, ["skipped", "PROSE"])
    for taker in (b, admin):  # annotators come before admins
        offered = admin.post(team.path + "offer-skipped/")
        assert (offered["pages"], offered["people"]) == (1, [taker.user.username])
        assert admin.post(team.path + "offer-skipped/")["pages"] == 0
        assert [task["item"] for task in team.finish(taker, "skipped")] == [skipped["item"]]
    assert admin.post(team.path + "offer-skipped/") == {"pages": 0, "seen_by_all": 1, "batch": None, "people": []}


def test_a_skipped_page_that_waits_in_a_closed_queue_is_offered_again(admin):
    team = Team(admin, pages=1)
    team.work(admin, ["skipped"])
    assert admin.post(team.path + "offer-skipped/")["seen_by_all"] == 1
    admin.patch(team.path, batches_only=True)
    a = team.add("a")
    admin.post(team.path + "offer-skipped/")
    assert len(team.finish(a, "PROSE")) == 1


@pytest.mark.parametrize("wanted", [{"book": "etudes"}, {"book": "ÉTUDES"}, {"text": "vernede"}, {"text": "VERNÈDE"}])
def test_a_filter_ignores_case_and_accents(admin, wanted):
    add_book("one", ["by R. E. Vernède"], title="Études")
    add_book("two", ["by another"], title="Odes")
    team = Team(admin)
    assert team.batch(team.add("a"), source="filter", filter=wanted)["pages"] == 1


def test_names_of_batches_differ_in_more_than_case(admin):
    team = Team(admin, pages=2)
    team.batch(admin, name="Études", pages=1)
    team.batch(admin, name="études", pages=1, expect=409)


class RandomTeam:
    """People who work in any order, while their admin changes things under them."""

    def __init__(self, admin, seed, takes_pages_away):
        self.chance = random.Random(seed)
        self.books = [f"book-{number}" for number in range(5)]
        for book in self.books:
            add_book(book, map(files.prose, range(3)))
        self.team = Team(admin, seed=seed, overlap_share=self.chance.choice([0, 0.5]))
        self.people = [self.team.add(name) for name in "abcd"]
        self.removed = set()
        self.seen = {person: [] for person in self.people}
        self.plans = {}
        self.takes_pages_away = takes_pages_away

    def try_to(self, method, route, **body):
        """What an admin asks at random is often refused."""
        response = getattr(self.team.admin.client, method)(f"/api/{self.team.path}{route}", body, format="json")
        assert response.status_code in (200, 201, 204, 400, 409), response.content
        return response.json() if response.status_code in (200, 201) else None

    def some_people(self):
        return self.team.ids(*self.chance.sample(self.people, self.chance.randint(1, 4)))

    def start_batch(self):
        source = self.chance.choice(["mix", "mix", "filter", "list"]) if self.plans else "mix"
        people = self.some_people()
        body = {"name": str(uuid.uuid4()), "source": source, "people": people, "pages": self.chance.randint(3, 14)}
        body["overlap_share"] = 0.4 if len(people) > 1 else 0
        body["filter"] = {"state": self.chance.choice(["new", "any"])}
        body["list_text"] = self.chance.choice(self.books)
        if plan := self.try_to("post", "batches/plan/", **body):
            self.plans[self.try_to("post", "batches/", **body)["id"]] = plan

    def work(self):
        person = self.chance.choice(self.people)
        for _ in range(0 if person in self.removed else self.chance.randint(1, 5)):
            held = self.team.held_tasks(person, preload=self.chance.randint(0, 3))
            self.seen[person] += held
            self.answer(person, held[:1], ["PROSE", "PROSE", "PROSE", "skipped"])

    def answer_late_or_undo(self):
        person = self.chance.choice(self.people)
        if person not in self.removed:
            self.answer(person, self.seen[person], ["PROSE", "undone"])

    def answer(self, person, among, choices):
        task = among and Task.objects.filter(pk=self.chance.choice(among)["id"]).first()
        if task:
            revision = task.annotations.count()
            choice = self.chance.choice(choices)
            if revision or choice != "undone":
                self.team.answer(person, {"id": task.pk}, choice, base_revision=revision)

    def let_leases_lapse(self):
        Task.objects.update(lease_until=LONG_AGO)

    def fill_the_queue(self):
        queue_draws(self.team.project, [ChosenItem()] * 4, afresh=self.chance.random() < 0.5)

    def change_a_batch(self):
        state = self.chance.choice(["paused", "running", "running", "closed"])
        self.try_to("patch", f"batches/{self.chance.choice(list(self.plans))}/", state=state)

    def reassign(self):
        batch = self.chance.choice(list(self.plans))
        self.try_to("post", f"batches/{batch}/reassign/", away_from=self.some_people()[:1], to=self.some_people())

    def remove_or_restore(self, person=None):
        person = person or self.chance.choice(self.people)
        self.removed ^= {person}
        self.team.admin.patch(f"{self.team.path}members/{self.team.ids(person)[0]}/", active=person not in self.removed)

    def change_settings(self):
        self.try_to("patch", "", batches_only=self.chance.random() < 0.3, overlap_share=self.chance.choice([0, 0.5]))

    def hold_out_a_book(self):
        self.try_to("post", "held-out/", books=1, people=self.some_people())

    def offer_skipped_pages(self):
        self.try_to("post", "offer-skipped/")

    def import_answers(self):
        import_labels(self.team, self.chance.choice(["a", "earlier"]), self.chance.choice(self.books), 1, 2)

    def delete_a_book(self):
        book = self.chance.choice(self.books)
        if len(self.books) > 1 and delete_book(self.team, book):
            self.books.remove(book)

    def step(self):
        steps = [self.work] * 4 + [self.start_batch, self.answer_late_or_undo] * 2
        steps += [self.let_leases_lapse, self.fill_the_queue, self.change_a_batch, self.reassign]
        steps += [self.remove_or_restore, self.change_settings, self.hold_out_a_book, self.offer_skipped_pages]
        if self.takes_pages_away:
            steps += [self.import_answers, self.delete_a_book] * 2
        self.chance.choice(steps)()

    def check(self):
        project = self.team.project
        tasks = project.tasks.exclude(state="released")
        places = Counter(tasks.filter(surplus=False).values_list("draw", flat=True))
        places.update(project.openings.exclude(draw=None).values_list("draw", flat=True))
        wanted = project.draws.exclude(state="withdrawn").values_list("pk", "wanted")
        assert places == Counter(dict(wanted))
        given = [*tasks.values_list("draw", "annotator")]
        given += project.openings.exclude(draw=None).exclude(assignee=None).values_list("draw", "assignee")
        assert len(given) == len(set(given))
        for batch in self.open_batches():
            surplus = tasks.filter(batch=batch["id"], surplus=True).count()
            assert sum(batch["headway"].values()) - surplus == batch["planned_answers"]
            assert self.takes_pages_away or batch["lacking"] is None

    def open_batches(self):
        return [batch for batch in self.team.report("batches") if batch["state"] != "closed"]

    def finish(self):
        for person in self.people:
            if person in self.removed:
                self.remove_or_restore(person)
        for batch in self.open_batches():
            self.try_to("patch", f"batches/{batch['id']}/", state="running")
        for person in [*self.chance.sample(self.people, len(self.people)), self.team.admin]:
            while held := self.team.held_tasks(person):
                revision = held[0]["latest"]["revision"] if held[0]["latest"] else 0
                self.team.answer(person, held[0], "PROSE", base_revision=revision)


@pytest.mark.parametrize("seed", range(8))
def test_random_teams_get_their_plans_or_are_told_what_they_lack(admin, seed):
    run = RandomTeam(admin, seed, takes_pages_away=seed % 2)
    run.start_batch()
    for _ in range(25):
        run.step()
        run.check()
    foretold = {batch["id"]: batch["lacking"] for batch in run.open_batches()}
    run.finish()
    run.check()
    for batch in run.open_batches():
        lacking = batch["lacking"] or {"pages": 0, "answers": 0}
        assert batch["lacking"] == foretold[batch["id"]]
        assert batch["headway"]["left"] == lacking["answers"]
        rows = answers_in(run.team, batch)
        assert len({(row["book"], row["leaf"]) for row in rows}) + lacking["pages"] == batch["pages"]
        assert len(rows) + lacking["answers"] == batch["planned_answers"]
        if plan := run.plans.get(batch["id"]):
            planned = (plan["pages"], sum(person["pages"] for person in plan["people"]))
            assert (batch["pages"], batch["planned_answers"]) == planned
