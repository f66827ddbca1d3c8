from dataclasses import dataclass, field

from annotations.releases.splits import USUAL_SHARE

IIIF = "iiif"  # the one format that needs an address, and that shows where poems are


@dataclass(frozen=True)
class ReleaseOptions:
    description: str = ""  # Markdown, for the data card
    licence: str = ""
    pseudonyms: bool = True  # also leaves out comments, notes and times of day, since they identify people
    singles: bool = True  # include pages that were planned for one annotator
    unfinished: bool = False  # include pages that still wait for a planned answer
    keep_reprints: bool = False  # keep dev and test pages whose poem is also on a training page
    images: str = ""  # the size of the JPEGs; empty for no images
    dev_share: float = USUAL_SHARE  # for books that have no split yet
    test_share: float = USUAL_SHARE
    formats: list[str] = field(default_factory=list)  # besides JSON Lines and Parquet
    iiif_address: str = ""  # where the release's folder will be on the web, with no slash at its end

    @property
    def needs_an_admin(self) -> bool:
        return not self.pseudonyms or self.unfinished or self.keep_reprints
