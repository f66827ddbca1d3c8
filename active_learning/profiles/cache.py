from active_learning.models import StoredProfile
from active_learning.profiles.profile import VERSION, Profile
from corpus.languages import settle_languages
from corpus.models import Book, Page


def book_profile(book_id: int) -> Profile:
    """Computed when it is first needed, then stored. It is deleted when the book's text or language changes."""
    if stored := StoredProfile.objects.filter(book=book_id, version=VERSION).first():
        return Profile.from_bytes(bytes(stored.arrays))
    pages = list(Page.objects.filter(book=book_id).order_by("index"))
    language = settle_languages(Book.objects.filter(pk=book_id), changed=[book_id])[book_id]
    profile = Profile.of_book(book_id, [page.pk for page in pages], [page.with_layout() for page in pages], language)
    StoredProfile.objects.update_or_create(book_id=book_id, defaults={"version": VERSION, "arrays": profile.to_bytes()})
    return profile
