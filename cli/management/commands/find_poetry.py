"""`find_poetry` as a Django command, for the lists of commands and for `call_command`.

`scansion find_poetry` skips this and runs `cli.find_poetry` directly, because setting Django up is slow.
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from django.core.management.base import BaseCommand

from cli import find_poetry


class Command(BaseCommand):
    help = "Score each page of some books for poetry, and list its lines of verse."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        find_poetry.add_arguments(parser)

    def handle(self, *_: Any, **options: Any) -> None:
        if status := find_poetry.run(Namespace(**options)):
            raise SystemExit(status)
