import json
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db.models import Count, Sum
from django.utils import timezone
from tqdm import tqdm

from api_base.arguments import add_encoding_argument
from api_base.commands import prepare_data_folder
from api_base.refusals import Refusal
from corpus import archive
from corpus.actions import collection_named, delete_collection
from corpus.job_kinds import import_books
from corpus.models import Collection
from formats.json_ld import is_web_address
from jobs.actions import recover_abandoned_jobs
from jobs.models import Job, JobState
from jobs.running import run_here


class Command(BaseCommand):
    help = "Import books into a collection. Importing the same files again changes nothing."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths",
            nargs="+",
            metavar="PATH",
            help="a file, folder, ZIP, CSV, ia:IDENTIFIER, or the URL of a IIIF manifest or collection",
        )
        parser.add_argument(
            "--collection", required=True, metavar="NAME", help="the collection, which is made if need be"
        )
        parser.add_argument(
            "--metadata",
            action="append",
            default=[],
            metavar="CSV",
            help="a table of titles, authors and years; it may also be given as a PATH",
        )
        parser.add_argument(
            "--ocr-language",
            default=settings.OCR_LANGUAGE,
            metavar="LANG",
            help="Tesseract's language for scans with no text, such as deu+eng",
        )
        add_encoding_argument(parser)
        parser.add_argument(
            "--new-version",
            action="store_true",
            help="if a book is there already with other text, make this its new version, and keep people's corrections",
        )
        parser.add_argument("--dry-run", action="store_true", help="report what it would do, and save nothing")
        parser.add_argument("--json", action="store_true", help="print the result as one JSON object")

    def handle(self, *_: Any, **options: Any) -> None:
        prepare_data_folder()
        recover_abandoned_jobs()
        started = timezone.now()
        try:
            collection = collection_named(options["collection"])
            job = self._run(collection, options)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from None
        totals = collection.books.aggregate(books=Count("pk"), pages=Sum("page_count", default=0))
        if not totals["books"] and collection.created_at >= started:
            delete_collection(collection)
        for note in job.result.get("notes", []):
            self.stderr.write(f"Note: {note}", style_func=str)
        for failure in job.result.get("failed", []):
            self.stderr.write(f"{failure['file']}: {failure['cause']}")
        if options["json"]:
            self.stdout.write(json.dumps(totals | job.result))
        elif job.state == JobState.DONE:
            self.stdout.write(f"{job.message}. {collection}: books {totals['books']:,}, pages {totals['pages']:,}.")
        if job.state != JobState.DONE:
            raise CommandError(job.message)
        if job.result["failed"]:
            raise SystemExit(1)

    def _run(self, collection: Collection, options: dict[str, Any]) -> Job:
        sources = options["paths"] + options["metadata"]
        archive_items = [source for source in sources if source.startswith(archive.PREFIX)]
        iiif_urls = [source for source in sources if is_web_address(source)]
        arguments = {
            "collection": collection.pk,
            "paths": [source for source in sources if source not in archive_items and source not in iiif_urls],
            "archive_items": archive_items,
            "iiif_urls": iiif_urls,
            "ocr_language": options["ocr_language"],
            "encoding": options["encoding"],
            "new_version": options["new_version"],
            "dry_run": options["dry_run"],
        }
        # In a log, a line every few seconds is progress enough.
        pace: dict[str, Any] = {} if self.stderr.isatty() else {"delay": 5, "mininterval": 5}
        with tqdm(total=1, bar_format="{percentage:3.0f}% {bar:20} {desc}", leave=False, miniters=0, **pace) as bar:

            def show(progress: float, message: str) -> None:
                bar.set_description_str(message, refresh=False)
                bar.update(progress - bar.n)

            return run_here(import_books, collection.job_subject, arguments, show)
