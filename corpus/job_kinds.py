"""The job that imports books."""

from dataclasses import asdict
from pathlib import Path

from corpus.destinations import CollectionDestination, Destination, DryRunDestination
from corpus.importing import BookImport
from corpus.models import Collection
from corpus.previews import discard_upload_of, is_preview
from corpus.uploads import upload_on_disk
from jobs.kinds import job_kind
from jobs.models import Queue
from jobs.progress import Run
from operations.recording import record_job


@job_kind("import_books", Queue.IMPORTS, clean_up=discard_upload_of)
def import_books(run: Run) -> str:
    """Arguments: `collection`, `ocr_language`, `archive_items`, and `upload` or `paths`.

    It may also have `iiif_urls`, `encoding`, `new_version` and `dry_run`.
    """
    arguments = run.job.arguments
    collection = Collection.objects.get(pk=arguments["collection"])
    operation = None if is_preview(run.job) else record_job(run.job, f"Imported books into {collection}.")
    destination: Destination = (
        CollectionDestination(collection, operation) if operation else DryRunDestination(collection)
    )
    paths = [Path(path) for path in arguments.get("paths", [])]
    with upload_on_disk(arguments.get("upload")) as scratch:
        upload_folder = scratch / "upload" if "upload" in arguments else None
        book_import = BookImport(
            destination,
            scratch,
            arguments["ocr_language"],
            arguments.get("encoding", ""),
            run.report,
            new_version=arguments.get("new_version", False),
        )
        try:
            book_import.run(paths, arguments["archive_items"], arguments.get("iiif_urls", []), upload_folder)
        finally:
            run.keep_result(asdict(book_import.report))
            if operation and (book_import.report.added or book_import.report.updated):
                operation.summarise(book_import.report.description(collection.name))
    return book_import.report.summary(destination.dry_run)
