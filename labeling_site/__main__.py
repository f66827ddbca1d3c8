import os
import sys

from django.core.management import execute_from_command_line

_HELP = """usage: scansion COMMAND [--help]

  serve            run the site and its workers
  import_books     import books into a collection
  export_labels    write a project's labels and agreement to a file
  convert          convert annotation files between formats
  agreement        measure how far annotators' files agree
  worker           run one worker by itself
  changepassword   reset someone's password
  createsuperuser  add a site admin

`scansion help` lists Django's own commands too."""


def main() -> None:
    """The `scansion` command."""
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(_HELP)
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "labeling_site.settings"
    execute_from_command_line(["scansion", *sys.argv[1:]])


if __name__ == "__main__":
    main()
