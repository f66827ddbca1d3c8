from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from api_base.commands import say
from labeling_site.backups.reporting import run_and_summarise
from labeling_site.backups.writing import write_backup


class Command(BaseCommand):
    help = "Write the whole site to one file. People can go on working while it runs."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="the file to write, such as site.zip")

    def handle(self, *_: Any, **options: Any) -> None:
        say(self, run_and_summarise(write_backup, options["file"]), beside=options["file"])
