"""Finding the manifests behind an address, and the hosts that they need, before any book is stored."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from corpus.iiif.fetching import ACCEPT_JSON, Fetcher, is_whole_json
from corpus.iiif.hosts import HostsRefused, host_of, is_allowed
from formats.errors import Busy, FormatError, errors_naming
from formats.iiif.reading.collections import is_collection, lists_members, members_of
from formats.iiif.reading.manifests import Manifest, read_manifest
from formats.iiif.reading.values import Node, address_of, parse_json

MOST_MEMBERS = 10_000


@dataclass(frozen=True)
class FoundManifest:
    """It waits on disk, since a collection's manifests may not fit in memory together."""

    address: str
    redirected_to: str
    path: Path

    def read(self) -> Manifest:
        return read_manifest(parse_json(self.path.read_bytes()), self.redirected_to)


@dataclass
class ManifestFinder:
    fetcher: Fetcher
    scratch: Path
    manifests: list[FoundManifest] = field(default_factory=list)
    failures: list[FormatError] = field(default_factory=list)
    repeated: list[str] = field(default_factory=list)  # addresses that were met again, as in a circle
    _seen: set[str] = field(default_factory=set)
    _refused: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # uses, by host

    def run(self, address: str) -> None:
        """Raises HostsRefused, with all the hosts that the setting lacks."""
        waiting: list[tuple[Node, str]] = [({"id": address}, address)]
        met = 0
        while waiting:
            members = list(self._visit(*waiting.pop()))
            met += len(members)
            if met > MOST_MEMBERS:
                raise FormatError(f"it lists more than {MOST_MEMBERS:,} things; import its parts one at a time")
            waiting += reversed(members)
        if self._refused:
            raise HostsRefused({host: " and ".join(sorted(filter(None, uses))) for host, uses in self._refused.items()})

    def _visit(self, member: Node, base: str) -> Iterator[tuple[Node, str]]:
        """Yields a collection's members, each with the address of the document that lists it."""
        address = address_of(member, base).partition("#")[0]
        if address in self._seen:
            self.repeated.append(address)
            return
        if address:
            self._seen.add(address)
        try:
            with errors_naming(address or base):
                if lists_members(member):
                    yield from ((each, base) for each in members_of(member))
                else:
                    yield from self._fetch(address)
        except HostsRefused as refusal:
            for host, use in refusal.uses.items():
                self._refused[host].add(use)
        except Busy:  # it would be the same for every other member
            raise
        except FormatError as error:
            self.failures.append(error)

    def _fetch(self, address: str) -> Iterator[tuple[Node, str]]:
        if not address:
            raise FormatError("a manifest or collection needs an address that starts with https:// or http://")
        reply = self.fetcher.get(address, ACCEPT_JSON, is_whole_json)
        if reply.url != address and reply.url in self._seen:
            self.repeated.append(address)
            return
        self._seen.add(reply.url)
        document = parse_json(reply.body)
        if is_collection(document):
            yield from ((member, reply.url) for member in members_of(document))
            return
        for url, use in _needed(read_manifest(document, reply.url)):
            if not is_allowed(url):
                self._refused[host_of(url)].add(use)
        with tempfile.NamedTemporaryFile(dir=self.scratch, delete=False) as file:
            file.write(reply.body)
        self.manifests.append(FoundManifest(address, reply.url, Path(file.name)))


def _needed(manifest: Manifest) -> Iterator[tuple[str, str]]:
    """The addresses of the images and of the best text, each with its use."""
    for canvas in manifest.canvases:
        if canvas.image:
            yield canvas.image.service or canvas.image.url, "images"
    for sources in (manifest.sources, *(canvas.sources for canvas in manifest.canvases)):
        if sources:
            yield from ((url, "text") for url in sources[0].urls)
