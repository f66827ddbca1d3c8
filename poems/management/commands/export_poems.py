from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from api_base.commands import prepare_data_folder, site_files
from api_base.refusals import Refusal
from corpus.models import Collection
from corpus.naming import find_named
from formats.errors import FormatError
from formats.outputs import whole_output
from jobs.models import JobState
from jobs.running import run_here
from poems.export import EXPORTS
from poems.job_kinds import STARTER, find_poems, find_reprints
from poems.models import Poem


class Command(BaseCommand):
    help = "Write the poems found in a collection to a file. Books that no worker has searched are searched first."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("collection", metavar="COLLECTION", help="the collection's name")
        parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="a .jsonl or .csv file")

    def handle(self, *_: Any, **options: Any) -> None:
        out = options["out"]
        wanted = options["collection"]
        if not (write := EXPORTS.get(f"poems{out.suffix.lower()}")):
            raise CommandError(f"{out}: its name must end in .jsonl or .csv")
        prepare_data_folder()
        collection = find_named(Collection.objects.all(), " ".join(wanted.split()))
        if not collection:
            names = ", ".join(Collection.objects.values_list("name", flat=True)) or "none"
            raise CommandError(f"there is no collection {wanted!r}. The collections are: {names}")
        try:
            with whole_output(out, site_files()) as staged, staged.open("wb") as file:
                _find_missing_poems(collection)
                file.writelines(write(Poem.objects.filter(book__collection=collection)))
        except (Refusal, FormatError) as error:
            raise CommandError(str(error)) from error


def _find_missing_poems(collection: Collection) -> None:
    books = collection.books.filter(finding=None).values_list("pk", flat=True)
    work = [(find_poems, f"book:{book}", {"book": book, "model": STARTER, "file": ""}) for book in books]
    if collection.books.exclude(finding__clustered=True).exists():
        work.append((find_reprints, "poems", {}))
    for kind, subject, arguments in tqdm(work, leave=False, delay=2):
        job = run_here(kind, subject, arguments, lambda *_: None)
        if job.state != JobState.DONE:
            raise Refusal(job.message)
