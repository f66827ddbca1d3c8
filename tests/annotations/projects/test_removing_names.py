from corpus.models import Book
from tests.support.names import NamesTeam


def test_a_book_whose_names_were_corrected_is_deleted_only_if_that_is_confirmed(admin):
    team = NamesTeam(admin, ["so Ann met Bob"])
    book = Book.objects.get()
    team.tag(book.identifier)
    team.move("Bob", to="Ann")
    assert "2 corrected names" in admin.client.delete(f"/api/books/{book.pk}/").json()["detail"]
    admin.send("delete", f"books/{book.pk}/?with_corrections=true")
    assert team.names() == {}
