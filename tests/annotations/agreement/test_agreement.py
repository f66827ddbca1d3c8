import io
import json

import pytest
from django.core.management import call_command

from tests.support.team import SpanTeam, Team, add_book, import_answers


def observed(report, part="overall"):
    scores = report[part]["scores"]
    return scores["pages"], scores["observed"]["value"]


def left_out(report):
    return {each["what"].split(";")[0]: each["count"] for each in report["left_out"]}


def test_a_revision_counts_until_its_author_has_had_feedback(admin):
    team = Team(admin, pages=3, overlap_share=1)
    a = team.add("a")
    b = team.add("b")
    team.work(a, ["POETRY"] * 3)
    corrected, sent_back, _ = team.work(b, ["PROSE", "PROSE", "skipped"])
    team.answer(b, corrected, "POETRY", base_revision=1)
    admin.post(f"{team.path}cases/{sent_back['page']['id']}/send-back/", tasks=[sent_back["id"]], comment="Look again")
    team.answer(b, sent_back, "POETRY", base_revision=1)

    report = team.report("agreement")
    assert observed(report) == (2, 0.5)
    assert left_out(report) == {
        "Pages with only one answer to compare": 1,
        "Skips, which do not count as answers": 1,
        "Answers revised after feedback": 1,
    }
    assert team.case(sent_back)["standing"] == "agreed"


def test_an_adjudicator_who_has_seen_the_answers_cannot_raise_agreement(admin):
    team = Team(admin, pages=1, overlap_share=1)
    (mine,) = team.work(admin, ["PROSE"])
    team.work(team.add("a"), ["POETRY"])
    team.case(mine)
    team.answer(admin, mine, "POETRY", base_revision=1)
    assert observed(team.report("agreement")) == (1, 0)


def test_the_random_sample_is_measured_apart_from_chosen_pages(admin):
    team = Team(admin, pages=30, overlap_share=1)
    a = team.add("a")
    b = team.add("b")
    drawn, _ = (team.work(person, ["PROSE"] * 4) for person in (a, b))
    last = team.project.pool.order_by("-rank").values_list("page", flat=True)[:2]
    team.batch(a, b, source="list", page_ids=list(last), overlap_share=1)
    team.work(a, ["POETRY"] * 2)
    team.work(b, ["PROSE"] * 2)
    report = team.report("agreement")
    assert (observed(report), observed(report, "random_sample")) == ((6, pytest.approx(4 / 6)), (len(drawn), 1))


@pytest.mark.parametrize("books", [2, 10])
def test_intervals_are_resampled_by_book_and_few_books_have_none(admin, books):
    for book in range(books):
        add_book(f"b{book}", ["some words"] * (10 // books))
    team = Team(admin, overlap_share=1)
    team.work(team.add("a"), ["PROSE", "POETRY"] * 5)
    team.work(team.add("b"), ["PROSE", "POETRY"] * 4 + ["POETRY"] * 2)
    report = team.report("agreement")
    kappa = report["overall"]["scores"]["cohen"]
    assert (report["overall"]["scores"]["resampled_by"], len(report["books"]), len(report["periods"])) == (
        "book",
        books,
        1,
    )
    assert (kappa["value"], kappa["band"]) == (pytest.approx(0.8), "strong")
    if books == 10:
        assert kappa["low"] < 0.8 < kappa["high"]
    else:
        assert (kappa["low"], kappa["high"]) == (None, None)
        assert kappa["no_interval"] == "an interval needs 10 books, and this rests on 2"


def test_each_cell_of_the_confusion_matrix_opens_its_pages(admin):
    team = SpanTeam(admin, ["Old Keats saw Rome", "Old Byron saw Pisa"], overlap_share=1)
    x, y = list(team.labels)[:2]
    a = team.add("a")
    b = team.add("b")
    for person, *pages in [(a, [(4, 9, x), (14, 18, x)], [(4, 9, x)]), (b, [(0, 9, x), (14, 18, y)], [])]:
        for spans in pages:
            task = team.held_tasks(person)[0]
            team.mark(person, task, *spans)

    cells = {(each["first"], each["second"], each["edges_differ"]) for each in team.report("agreement")["confusion"]}
    assert cells == {(x, x, True), (x, y, False), (x, "", False)}
    missed = admin.get(team.path + "agreement/pages/", first=x, second="")
    assert [(each["page"]["id"], each["count"]) for each in missed["pages"]] == [(task["page"]["id"], 1)]
    merged = admin.get(team.path + "agreement/", labels=[x, y], merge=True)
    assert merged["overall"]["scores"]["span_f1"]["value"] == pytest.approx(2 / 5)
    assert "no label" in admin.get(team.path + "agreement/", 400, labels=["X"])["detail"]


def test_a_pair_weighs_as_much_as_it_shares(admin):
    team = Team(admin, pages=20, overlap_share=1)
    for name in "ab":
        first, *_ = team.work(team.add(name), ["POETRY", "PROSE"] * 10)
    c = team.add("c")
    team.batch(c, source="list", page_ids=[first["page"]["id"]])
    team.finish(c, "PROSE")
    assert team.report("agreement")["overall"]["scores"]["cohen"]["value"] == pytest.approx(20 / 22)


@pytest.mark.parametrize("name", ["labels.jsonl", "labels.csv"])
def test_an_export_keeps_answers_given_after_feedback_out_of_agreement(admin, tmp_path, name):
    team = Team(admin, pages=3, overlap_share=1)
    team.work(team.add("a"), ["POETRY", "POETRY", "PROSE"])
    b = team.add("b")
    wrong, *_ = team.work(b, ["PROSE"] * 3)
    admin.post(f"{team.path}cases/{wrong['page']['id']}/send-back/", tasks=[wrong["id"]], comment="Look again")
    team.answer(b, wrong, "POETRY", base_revision=1)
    exported = admin.download(f"{team.path}export/{name}")
    (tmp_path / name).write_bytes(exported)

    out = io.StringIO()
    call_command("agreement", tmp_path / name, json=True, stdout=out)
    assert json.loads(out.getvalue())["overall"]["observed"]["value"] == 0.5
    copy = Team(admin)
    import_answers(copy, {name: exported})
    assert observed(copy.report("agreement")) == (2, 0.5)


def test_rows_can_be_asked_for_only_the_largest_books(admin):
    add_book("small", "a")
    add_book("large", "bc")
    team = Team(admin, overlap_share=1)
    for name in "ab":
        team.finish(team.add(name), "PROSE")
    whole = team.report("agreement")
    first = admin.get(team.path + "agreement/", books=1)
    assert [book["name"] for book in whole["books"]] == ["large", "small"]
    assert first == whole | {"books": whole["books"][:1]}
