from typing import Any

from django.db import migrations, models


def put_held_out_books_in_test(apps: Any, _: Any) -> None:
    """Where a release has put one elsewhere, it stays there, as it did in later releases."""
    splits = apps.get_model("annotations", "BookSplit").objects
    held_out = apps.get_model("annotations", "Project").held_out.through.objects
    for project, book in held_out.values_list("project", "book__identifier"):
        splits.get_or_create(project_id=project, book=book, defaults={"split": "test"})
        splits.filter(project=project, book=book, split="test").update(random_only=True)


class Migration(migrations.Migration):
    dependencies = [("annotations", "0017_copy_notes_to_gold")]

    operations = [
        migrations.AddField(
            model_name="booksplit",
            name="random_only",
            field=models.BooleanField(default=False, help_text="Held out unseen, so no other strategy draws from it."),
        ),
        migrations.RunPython(put_held_out_books_in_test, migrations.RunPython.noop),
    ]
