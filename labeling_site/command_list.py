"""What `scansion --help` prints: every command of our apps, with the first sentence of its own help.

The commands' files are parsed, not imported. Importing them would set Django up and load PyTorch, which takes seconds.
"""

import ast
import pkgutil
import textwrap
from importlib.util import find_spec
from pathlib import Path

from labeling_site.own_apps import OWN_APPS

_FILE_COMMANDS_APP = "cli"
_WIDTH = 100


def usage() -> str:
    site_apps = [app for app in OWN_APPS if app != _FILE_COMMANDS_APP]
    groups = {
        "Commands for a site:": _summaries(site_apps),
        "Commands that work on files alone:": _summaries([_FILE_COMMANDS_APP]),
    }
    name_width = max(len(name) for summaries in groups.values() for name in summaries)
    lines = ["usage: scansion COMMAND [--help]"]
    for heading, summaries in groups.items():
        lines += ["", heading]
        for name, summary in sorted(summaries.items()):
            row = f"  {name:<{name_width}}  {summary}"
            lines += textwrap.wrap(row, _WIDTH, subsequent_indent=" " * (name_width + 4))
    lines += ["", "`scansion help` lists Django's own commands too, such as createsuperuser, which adds a site admin."]
    return "\n".join(lines)


def _summaries(apps: list[str]) -> dict[str, str]:
    """The first sentence of each command's help, by the command's name."""
    return {path.stem: _first_sentence(_help_in(path)) for app in apps for path in _command_files(app)}


def _command_files(app: str) -> list[Path]:
    """The files that Django takes for the app's commands."""
    spec = find_spec(app)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(app)
    folder = Path(spec.origin).parent / "management" / "commands"
    modules = pkgutil.iter_modules([str(folder)])
    return [folder / f"{each.name}.py" for each in modules if not each.ispkg and not each.name.startswith("_")]


def _help_in(path: Path) -> str:
    """The `help` of the file's `Command`. It is empty unless it is written there as a plain string."""
    for definition in ast.parse(path.read_bytes()).body:
        if isinstance(definition, ast.ClassDef) and definition.name == "Command":
            for statement in definition.body:
                match statement:
                    case ast.Assign(targets=[ast.Name(id="help")], value=ast.Constant(value=str(text))):
                        return text
    return ""


def _first_sentence(text: str) -> str:
    first, stop, _ = " ".join(text.split()).partition(". ")
    return first + stop.strip()
