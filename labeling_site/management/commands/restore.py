from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from labeling_site.backups.reporting import run_and_summarise
from labeling_site.backups.restoring import restore_backup


class Command(BaseCommand):
    help = (
        "Fill an empty site from a backup. The site may use another database or storage than the one that was backed "
        "up."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a file made by `scansion backup`")

    def handle(self, *_: Any, **options: Any) -> str:
        return run_and_summarise(restore_backup, options["file"])
