"""What a collection lists."""

from collections.abc import Iterator

from formats.iiif.reading.values import Node, nodes, type_of

_MEMBER_KEYS = ("items", "members", "collections", "manifests")
_PAGING_KEYS = ("first", "next")


def is_collection(document: Node) -> bool:
    return type_of(document) == "collection"


def lists_members(node: Node) -> bool:
    """Whether a collection is written out in place, so that it need not be fetched."""
    return is_collection(node) and any(node.get(key) for key in (*_MEMBER_KEYS, *_PAGING_KEYS))


def members_of(collection: Node) -> Iterator[Node]:
    """Its manifests and collections, in order. A collection that comes in pages has its next page as a member."""
    for key in (*_MEMBER_KEYS, *_PAGING_KEYS):
        # Version 2 may list the same things both as members, and as collections and manifests.
        is_repeated = key in ("collections", "manifests") and collection.get("members")
        if not is_repeated:
            yield from nodes(collection.get(key))
