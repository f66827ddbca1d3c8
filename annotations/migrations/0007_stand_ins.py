from typing import Any

from django.db import migrations, models

_ENDING = " (withdrawn)"


def mark_stand_ins(apps: Any, _: Any) -> None:
    """An inactive account meant an imported author, and an ending on the name a withdrawn one."""
    members = apps.get_model("annotations", "Membership").objects
    for member in members.filter(user__is_active=False).exclude(imported_as=""):
        member.stand_in = True
        member.withdrawn = member.imported_as.endswith(_ENDING) and not member.active
        if member.withdrawn:
            member.imported_as = member.imported_as.removesuffix(_ENDING)
        member.save()


class Migration(migrations.Migration):
    dependencies = [("annotations", "0006_search_and_judging")]

    operations = [
        migrations.AddField(
            model_name="membership",
            name="stand_in",
            field=models.BooleanField(default=False, help_text="It holds imported work that nobody has claimed."),
        ),
        migrations.AddField(
            model_name="membership",
            name="withdrawn",
            field=models.BooleanField(default=False, help_text="A stand-in whose answers were all taken back."),
        ),
        migrations.RunPython(mark_stand_ins, migrations.RunPython.noop),
    ]
