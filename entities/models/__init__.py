from entities.models.corrections import GroupCorrection
from entities.models.index import IndexedBook, IndexedMention, IndexedRelation, Name, NameIndex, Total
from entities.models.tagging import Mention, TaggedBook

__all__ = [
    "GroupCorrection",
    "IndexedBook",
    "IndexedMention",
    "IndexedRelation",
    "Mention",
    "Name",
    "NameIndex",
    "TaggedBook",
    "Total",
]
