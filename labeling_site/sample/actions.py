import hashlib
from importlib.resources import files

from django.contrib.auth.models import User

from annotations.models import Project
from annotations.projects.actions import create_project
from corpus.actions import collection_named, describe_book, store_book
from corpus.naming import find_named
from formats.metadata import Metadata
from labeling_site.sample.typesetting import typeset

_CREATOR = "Made up for Scansion"
_BOOKS = {
    "sample-tidewater-poems": "Tidewater Poems",
    "sample-garden-year": "The Garden Year",
    "sample-plain-dishes": "Plain Dishes",
    "sample-harbour-annual": "The Harbour Annual",
}
_INSTRUCTIONS = (
    "Choose POETRY if the page has any verse, even a few lines inside prose. "
    "Otherwise choose the genre that fills most of it. These books are made up."
)


def create_sample_project(admin: User) -> Project:
    """Asking again gives the same project."""
    collection = collection_named("Sample books (made up)")
    for identifier, title in _BOOKS.items():
        if not collection.books.filter(identifier=identifier).exists():
            source = files(__package__).joinpath(f"books/{identifier}.txt").read_text(encoding="utf-8")
            store_book(collection, identifier, typeset(title, source), hashlib.sha256(source.encode()).hexdigest())
        describe_book(collection.books.get(identifier=identifier), Metadata(title, _CREATOR), overwrite=False)
    name = "Sample: find the poetry"
    existing = find_named(Project.objects.all(), name)
    return existing or create_project(admin, [collection], name=name, instructions=_INSTRUCTIONS, overlap_share=0.3)
