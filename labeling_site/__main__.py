"""Each way in imports only what it needs."""
# ruff: noqa: PLC0415

import os
import sys

from labeling_site.exits import run_plainly

_WORKER_NICENESS = 10  # people's requests come first
_HELP = """usage: scansion COMMAND [--help]

  serve            run the site and its workers
  import_books     import books into a collection
  export_labels    write a project's labels and agreement to a file
  find_poetry      score the pages of books, and list their verse lines
  export_poems     write the poems found in a collection to a file
  train_finder     fit a poetry finder to labelled lines
  compare_finders  compare the finder with the models of Foley's thesis
  simulate         replay sampling mixes against known labels
  train_ner        train a model of nested entities and line regions
  tag_ner          mark the spans of texts with such a model
  study_ner        ablations, learning curves, sampling and planted errors
  convert          convert annotation files between formats
  agreement        measure how far annotators' files agree
  evaluate         score taggers against gold standards
  backup           write the whole site to one file, while people work
  restore          fill an empty site from such a file
  worker           run one worker by itself
  changepassword   reset someone's password, and revoke their tokens
  createsuperuser  add a site admin

`scansion help` lists Django's own commands too."""


def main() -> None:
    """The `scansion` command."""
    run_plainly(_run)


def _run() -> int:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(_HELP)
        return 0
    if sys.argv[1] == "find_poetry":
        os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # a core for each worker
        from labeling_site import find_poetry

        return find_poetry.main(sys.argv[2:])
    if sys.argv[1] == "worker":
        os.nice(_WORKER_NICENESS)  # before NumPy starts threads, which would keep their own

    from django.core.management import execute_from_command_line

    os.environ["DJANGO_SETTINGS_MODULE"] = "labeling_site.settings"
    execute_from_command_line(["scansion", *sys.argv[1:]])
    return 0


if __name__ == "__main__":
    main()
