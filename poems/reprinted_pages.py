"""Which of a project's pages print the same poem."""

from collections import defaultdict
from collections.abc import Collection

from annotations.models import Project
from measures.splits import reprinted_from
from poems.models import PoemPart


def pages_by_reprint(project: Project) -> dict[int, set[int]]:
    """For each poem that has several printings, the drawn pages that hold one."""
    pages: dict[int, set[int]] = defaultdict(set)
    drawn = project.draws.filter(page__poem_parts__poem__reprint__isnull=False)
    for page, reprint in drawn.values_list("page", "page__poem_parts__poem__reprint"):
        assert reprint is not None
        pages[reprint].add(page)
    return dict(pages)


def sharing_a_poem_with(project: Project, training_pages: Collection[int]) -> set[int]:
    """The other drawn pages that print a poem which is also on one of the training pages."""
    return reprinted_from(training_pages, pages_by_reprint(project).values())


def reprinted_among(pages: Collection[int], training_pages: Collection[int]) -> set[int]:
    """Those of the pages that print a poem which is also on a training page. None of them need have been drawn."""
    trained_on = PoemPart.objects.filter(page__in=training_pages, poem__reprint__isnull=False).values("poem__reprint")
    return set(PoemPart.objects.filter(page__in=pages, poem__reprint__in=trained_on).values_list("page", flat=True))
