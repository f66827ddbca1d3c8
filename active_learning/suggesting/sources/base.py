"""What a source of suggestions supplies. The web process imports every source, so none may import a model early."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from rest_framework import serializers

from active_learning.models import Suggester
from annotations.core.kind_parts import Learner
from annotations.models import Project, SuggestionSource
from api_base.refusals import Refusal
from corpus.models import Page
from formats.annotated.documents import Document
from suggesters.base import PredictedPage

# Answers for each page. It is given the pages, and the same as documents, and is never called in a transaction.
Reader = Callable[[Sequence[Page], Sequence[Document]], list[PredictedPage]]
# Call it at least every few seconds while waiting, with what is happening. It raises once the job is cancelled.
Report = Callable[[str], None]


@dataclass(frozen=True)
class Seen:
    """What a source learned from, or was shown as examples. It is left out of the source's score."""

    books: frozenset[str] = frozenset()  # identifiers
    pages: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Content:
    """What an admin sent besides the settings."""

    by: User
    upload: str | None = None
    text: str | None = None

    @property
    def is_given(self) -> bool:
        return self.upload is not None or self.text is not None


class NotAgreed(Exception):
    """A metered source has sent all that an admin agreed to. It is no failure."""


class NoSettings(serializers.Serializer):
    pass


class Source:
    """Subclass it in a module of this folder, and add a line to `SOURCES`."""

    name: str  # stored with each suggester, so it never changes
    title: str
    learners = frozenset({Learner.CLASSIFIER, Learner.TAGGER})  # of the projects that can use it
    settings_form: type[serializers.Serializer[Any]] = NoSettings
    choice_setting = ""  # the setting, if any, that must be one of `choices`
    shown_as = SuggestionSource.SUGGESTER
    reads_pages = True  # if not, its predictions are imported, and are carried through corrections of the text
    pages_at_once = 1
    is_metered = False  # reading may cost money, so only an admin's own request for this suggester starts it
    is_own_model = False  # it learns from the project's answers, and is tested on them

    def choices(self) -> list[str]:
        """The models or servers that the site's settings name."""
        return []

    def why_not_offered(self) -> str:
        """Empty if a suggester of this source can be added on this site."""
        return ""

    def why_unavailable(self, suggester: Suggester) -> str:
        """Empty if it may be run. This is checked before every batch of pages, and must be quick."""
        if self.choice_setting and (choice := suggester.settings[self.choice_setting]) not in self.choices():
            return f"This site's settings no longer name {choice}."
        return ""

    def notes(self, suggester: Suggester) -> list[str]:
        """What else an admin should know of it."""
        return []

    def reads_held_pages(self, suggester: Suggester) -> bool:
        """Whether it may read pages unasked, as people are given them."""
        return True

    def stop(self, suggester: Suggester) -> None:
        """Called in the transaction that stops its reading, changes it or removes it."""

    def default_name(self, settings: dict[str, Any]) -> str:
        return str(settings[self.choice_setting]) if self.choice_setting else self.title

    def prepare(self, project: Project, suggester: Suggester | None, settings: dict[str, Any], content: Content) -> Any:
        """Check what was sent, and do any slow work, outside a transaction. `suggester` is None for a new one."""
        if content.is_given:
            raise Refusal("This sort of source takes no file and no text.")

    def set_up(self, suggester: Suggester, content: Content, prepared: Any) -> None:
        """Called with what `prepare` returned, in the transaction that adds it or changes its settings or content."""

    def version(self, suggester: Suggester) -> str:
        """Predictions that were made under another version count as none."""
        return str(suggester.revision)

    def seen(self, suggester: Suggester) -> Seen:
        return Seen()

    def reader(self, suggester: Suggester, report: Report) -> Reader:
        """Only a worker calls it, once for each slice of time. Both it and the reader may raise `SuggesterFailed`."""
        raise NotImplementedError
