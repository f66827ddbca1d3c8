from dataclasses import dataclass, field

from formats.annotated.documents import PEOPLE


@dataclass
class Options:
    mapping: dict[str, str] = field(default_factory=dict)  # renames tags and labels
    people: dict[str, str] = field(default_factory=dict)  # a name in the files, and who that is here
    annotator: str = ""  # for files that name nobody
    format: str = ""
    encoding: str = ""  # detected, if blank
    empty_is_done: bool = False  # a text with no spans is an answer, even where its format cannot say so
    made_by: str = PEOPLE
