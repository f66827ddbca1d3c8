import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from api_base.commands import prepare_data_folder, say, site_files
from api_base.consistent_reads import consistent_read
from api_base.refusals import Refusal
from corpus.models import Collection
from corpus.naming import find_named
from formats.errors import FormatError, errors_naming
from formats.messages import counted
from formats.outputs import whole_output
from jobs.models import JobState
from jobs.running import run_here
from poems.export.arguments import add_filter_arguments, chosen_filters
from poems.export.corpus import PoetryCorpus
from poems.export.files import EXPORTS, write_file
from poems.export.texts import write_texts
from poems.job_kinds import STARTER, find_poems, find_reprints

_LOCAL_SITE = "http://127.0.0.1:8000"  # where `serve` listens unless it is told otherwise


class Command(BaseCommand):
    help = "Write the poems found in a collection. Books that no worker has searched are searched first."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("collection", metavar="COLLECTION", help="the collection's name")
        parser.add_argument(
            "--out",
            required=True,
            type=Path,
            metavar="PATH",
            help="a .xml file for TEI, a .jsonl or .csv file, or a new folder or a .zip file for plain texts",
        )
        parser.add_argument("--works", action="store_true", help="write a row for each work, as .jsonl or .csv")
        parser.add_argument(
            "--site",
            type=_web_address,
            default=settings.PUBLIC_URL or _LOCAL_SITE,
            metavar="URL",
            help=f"the site's address, for the TEI's links to scans; default: SCANSION_PUBLIC_URL, or {_LOCAL_SITE}",
        )
        add_filter_arguments(parser)

    def handle(self, *_: Any, **options: Any) -> None:
        out = Path(options["out"])
        try:
            write = _works_writer(out) if options["works"] else _poems_writer(out)
            prepare_data_folder()
            collection = _collection(options["collection"])
            corpus = PoetryCorpus(collection, chosen_filters(options, collection), f"{options['site']}/")
            with whole_output(out, site_files()) as staged:
                _find_missing_poems(collection)
                with consistent_read():
                    write(corpus, staged)
                    counts = corpus.counts()
        except (Refusal, FormatError) as error:
            raise CommandError(str(error)) from error
        poems = f"{counted(counts.poems, 'poem')} of {counted(counts.works, 'work')}"
        say(self, f"Wrote {poems}, from {counted(counts.books, 'book')}, to {out}.", beside=out)


def _web_address(typed: str) -> str:
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w./~-]*)?", typed):
        raise ArgumentTypeError("it must be an address such as https://poems.example.org")
    return typed.rstrip("/")


def _collection(name: str) -> Collection:
    collection = find_named(Collection.objects.all(), " ".join(name.split()))
    if not collection:
        names = ", ".join(Collection.objects.values_list("name", flat=True)) or "none"
        raise Refusal(f"there is no collection {name!r}. The collections are: {names}")
    return collection


def _poems_writer(out: Path) -> Callable[[PoetryCorpus, Path], None]:
    if export := EXPORTS.get(f"poems{out.suffix.lower()}"):
        return partial(write_file, export)
    with errors_naming(str(out)):
        if out.suffix and not out.is_dir():
            raise FormatError("its name must end in .xml, .jsonl, .csv or .zip, or have no ending for a folder")
        if out.is_dir() and any(out.iterdir()):
            raise FormatError("the folder is not empty, and its files would be mixed with the poems; name a new one")
    return write_texts


def _works_writer(out: Path) -> Callable[[PoetryCorpus, Path], None]:
    if export := EXPORTS.get(f"works{out.suffix.lower()}"):
        return partial(write_file, export)
    raise FormatError("with --works, its name must end in .jsonl or .csv", file=str(out))


def _find_missing_poems(collection: Collection) -> None:
    books = collection.books.filter(finding=None).values_list("pk", flat=True)
    work = [(find_poems, f"book:{book}", {"book": book, "model": STARTER, "file": ""}) for book in books]
    if collection.books.exclude(finding__clustered=True).exists():
        work.append((find_reprints, "poems", {}))
    for kind, subject, arguments in tqdm(work, leave=False, delay=2):
        job = run_here(kind, subject, arguments, lambda *_: None)
        if job.state != JobState.DONE:
            raise Refusal(job.message)
