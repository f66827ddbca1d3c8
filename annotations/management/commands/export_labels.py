from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import kind_of
from annotations.models import Project
from api_base.commands import prepare_data_folder, site_files
from corpus.naming import find_named
from formats.errors import FormatError
from formats.outputs import whole_output


class Command(BaseCommand):
    help = "Write one of a project's exports to a file."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT", help="the project's name, or the number in its address")
        parser.add_argument("--out", required=True, type=Path, metavar="FILE")
        parser.add_argument(
            "--export",
            metavar="NAME",
            help="which export, such as conll.zip; by default, the one that matches FILE's name or ending",
        )

    def handle(self, *_: Any, **options: Any) -> None:
        out = options["out"]
        wanted = options["project"]
        prepare_data_folder()
        project = _project(wanted)
        exports = kind_of(project).exports
        by_ending = [name for name in exports if out.name.lower().endswith(name)]
        by_ending += [name for name in exports if Path(name).suffix == out.suffix.lower()]
        name = options["export"] or next(iter(by_ending), None)
        if not name or name not in exports:
            raise CommandError(f"{out}: give --export, or an ending, from these: {', '.join(exports)}")
        try:
            with whole_output(out, site_files()) as staged, staged.open("wb") as file:
                file.writelines(exports[name](Snapshot.of(project)))
        except FormatError as error:
            raise CommandError(str(error)) from error
        self.stderr.write(f"Wrote {name} to {out}", style_func=str)


def _project(wanted: str) -> Project:
    projects = Project.objects.order_by("pk")
    matches = {project for project in projects if str(project.pk) == wanted}
    if named := find_named(projects, wanted):
        matches.add(named)
    if len(matches) != 1:
        listing = ", ".join(f"{project.pk} ({project.name})" for project in projects) or "none"
        raise CommandError(f"{wanted!r} is not the name or number of one project. The projects are: {listing}")
    return matches.pop()
