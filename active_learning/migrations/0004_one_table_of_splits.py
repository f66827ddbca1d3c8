"""Brings what models have learned, and been tested on, into the table of splits. A learned book ends in train."""

from typing import Any

from django.db import migrations, models

from poetry_model.finder.network import starter

_POETRY_NAMES = {"poetry", "poem", "poems", "verse"}


def _put_in_train(project: Any, books: set[str]) -> None:
    for book in sorted(books):
        project.splits.update_or_create(book=book, defaults={"split": "train", "random_only": False})


def split_page_projects(apps: Any, _: Any) -> None:
    """A page model learned from every book that had a label by then, except those that were held out unseen."""
    for project in apps.get_model("annotations", "Project").objects.filter(kind="page"):
        if latest := project.model_versions.order_by("number").last():
            labelled = project.tasks.filter(
                trial=0, annotations__status="labelled", annotations__created_at__lte=latest.created_at
            )
            books = set(labelled.values_list("draw__book__identifier", flat=True).distinct())
            # An imported answer has the time that its file gave, which may be any.
            drawn = project.draws.values_list("page", "book__identifier")
            books |= {book for page, book in drawn if str(page) in latest.fair_scores}
            _put_in_train(project, books - set(project.splits.filter(random_only=True).values_list("book", flat=True)))
        if any(label.name.casefold() in _POETRY_NAMES for label in project.labels.filter(positive=True)):
            _put_in_train(project, set(project.splits.values_list("book", flat=True)) & set(starter().card["books"]))


def split_span_projects(apps: Any, _: Any) -> None:
    """A release's split stays unless a model has learned the book. Other held-out books go to test and dev in turn."""
    for plan in apps.get_model("active_learning", "EntityPlan").objects.select_related("project"):
        project = plan.project
        released = set(project.splits.values_list("book", flat=True))
        train = {book for book, split in plan.splits.items() if split == "train"}
        _put_in_train(project, train if project.entity_models.exists() else train - released)
        for place, book in enumerate(sorted(plan.splits.keys() - train - released)):
            project.splits.create(book=book, split="dev" if place % 2 else "test")


def name_the_scores_that_chose_models(apps: Any, _: Any) -> None:
    """An F1 that had to beat another's was no test."""
    chosen = apps.get_model("active_learning", "EntityModel").objects.filter(rival_f1__isnull=False)
    chosen.update(dev_f1=models.F("f1"), f1=None)


class Migration(migrations.Migration):
    dependencies = [("active_learning", "0003_entity_models"), ("annotations", "0019_withdrawn_releases")]

    operations = [
        migrations.AddField(
            model_name="entitymodel",
            name="dev_f1",
            field=models.FloatField(help_text="On the dev books, which choose between models.", null=True),
        ),
        migrations.AlterField(
            model_name="entitymodel",
            name="f1",
            field=models.FloatField(help_text="On the test books, which play no part in choosing a model.", null=True),
        ),
        migrations.AlterField(
            model_name="entitymodel",
            name="rival_f1",
            field=models.FloatField(help_text="Of the model then in use, on the same dev pages.", null=True),
        ),
        migrations.RunPython(split_page_projects, migrations.RunPython.noop),
        migrations.RunPython(split_span_projects, migrations.RunPython.noop),
        migrations.RunPython(name_the_scores_that_chose_models, migrations.RunPython.noop),
    ]
