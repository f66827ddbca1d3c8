"""A small anthology that two people have worked on."""

from corpus.text_versions.correcting import correct_lines
from tests.support.poem_editing import Editor, add_anthology
from tests.support.team import Member, run_jobs


def corrected_anthology(admin):
    """The admin retitles the first poem and checks the second. Bea mends the second line of the third."""
    book = add_anthology()
    Editor(admin, book).open(0, 1).do("title", text="The Ferryman")
    Editor(admin, book).open(0, 6).do("check")
    bea = Member("bea", is_superuser=True)
    correct_lines(book.pages.get(index=2), 0, {2: "His ship was bold, his heart was brave."}, bea.user)
    run_jobs()
    return book
