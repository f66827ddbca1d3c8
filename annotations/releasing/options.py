from dataclasses import dataclass, field

OTHER_FORMATS = ("conll", "conll-flat", "brat", "doccano", "label-studio")


@dataclass(frozen=True)
class ReleaseOptions:
    description: str = ""  # Markdown, for the data card
    licence: str = ""
    pseudonyms: bool = False  # which also leaves out comments and notes, since they may name people
    singles: bool = True  # a page with one answer is gold
    images: str = ""  # the size of the JPEGs; none if empty
    dev_share: float = 0.1  # for books that no earlier release has
    test_share: float = 0.1
    formats: list[str] = field(default_factory=list)  # of spans, besides JSON Lines and Parquet
