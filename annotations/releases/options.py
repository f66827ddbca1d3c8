from dataclasses import dataclass, field

from annotations.releases.splits import USUAL_SHARE


@dataclass(frozen=True)
class ReleaseOptions:
    description: str = ""  # Markdown, for the data card
    licence: str = ""
    pseudonyms: bool = True  # which also leaves out comments, notes and times of day, since they tell who people are
    singles: bool = True  # a page that was planned for one annotator is gold
    unfinished: bool = False  # so is a page that still waits for a planned answer
    keep_reprints: bool = False  # in dev and test, though a training page has their poem
    images: str = ""  # the size of the JPEGs; none if empty
    dev_share: float = USUAL_SHARE  # for books that have no split yet
    test_share: float = USUAL_SHARE
    formats: list[str] = field(default_factory=list)  # besides JSON Lines and Parquet

    @property
    def needs_an_admin(self) -> bool:
        return not self.pseudonyms or self.unfinished or self.keep_reprints
