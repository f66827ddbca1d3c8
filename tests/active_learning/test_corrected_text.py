"""What models have worked out about a page whose text is then corrected."""

from active_learning.models import EntityModel, LikelySpanError, Prediction, StoredProfile
from active_learning.profiles.cache import book_profile
from active_learning.tagger.suggestions import Tagger
from annotations.models import SuggestionTally
from corpus.models import Page
from corpus.text_versions.correcting import correct_lines
from entities.models import Mention, TaggedBook
from tests.support.team import SpanTeam


def test_caches_of_a_corrected_page_are_carried_or_made_again(admin):
    team = SpanTeam(admin, ["by Keals and Xvq"])
    project = team.project
    page = Page.objects.get()
    label = team.labels["PER"]
    book_profile(page.book_id)
    Prediction.objects.create(project=project, page=page, version="1", spans=[], uncertainty=0)
    error = LikelySpanError.objects.create(project=project, page=page, given=[3, 8, label], strength=1)
    counts = dict.fromkeys(("number", "pages", "words", "test_pages", "test_books"), 1)
    model = EntityModel.objects.create(project=project, accepted=False, label_ids={}, scores=[], **counts)
    tagged = TaggedBook.objects.create(project=project, book=page.book, model=model)
    for start, end in ((3, 8), (13, 16)):
        Mention.objects.create(tagged=tagged, page=page, start=start, end=end, label_id=label, is_name=True, chance=1)
    assert Tagger("1", {}, model).predictions(project).exists()

    correct_lines(page, 0, {0: "Odes by Keats and"}, admin.user)
    error.refresh_from_db()
    assert error.given == [8, 13, label]
    assert list(Mention.objects.values_list("start", "end", "words")) == [(8, 13, "Keats")]
    assert not Tagger("1", {}, model).predictions(project).exists()
    assert not StoredProfile.objects.exists()


def test_a_corrected_name_is_suggested_and_a_served_suggestion_follows(admin):
    team = SpanTeam(admin, ["by Keals", "by Keals"])
    ann = team.add("ann")
    first, second = team.held_tasks(ann, preload=1)
    team.mark(ann, first, (3, 8, "PER"))
    for page in Page.objects.all():
        correct_lines(page, 0, {0: "by Keats"}, admin.user)
    found = ann.get(f"{team.path}tasks/{second['id']}/suggestions/")
    assert ([(span["start"], span["end"]) for span in found["spans"]], found["text_version"]) == ([(3, 8)], 1)

    correct_lines(Page.objects.get(pk=second["page"]["id"]), 1, {0: "Odes by Keats"}, admin.user)
    team.mark(ann, second, (8, 13, "PER"), text_version=2)
    assert list(SuggestionTally.objects.values_list("shown", "kept")) == [(1, 1)]
