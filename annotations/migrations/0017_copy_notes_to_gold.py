from collections import defaultdict
from typing import Any

from django.db import migrations


def copy_notes(apps: Any, _: Any) -> None:
    """Each span of a page's latest gold gets the notes that the answers under it have on the same span."""
    spans = apps.get_model("annotations", "Span").objects
    gold_spans = apps.get_model("annotations", "GoldSpan").objects
    noted = spans.exclude(note="")
    draws = apps.get_model("annotations", "Draw").objects.filter(pk__in=noted.values("annotation__task__draw"))
    for gold, basis in list(draws.exclude(gold=None).values_list("gold", "gold__basis")):
        notes = defaultdict(list)
        for span in noted.filter(annotation__in=basis).order_by("pk"):
            notes[span.start, span.end, span.label_id].append(span.note)
        for (start, end, label), written in notes.items():
            gold_spans.filter(gold=gold, start=start, end=end, label=label).update(
                note="; ".join(dict.fromkeys(written))
            )


class Migration(migrations.Migration):
    dependencies = [("annotations", "0016_gold_notes")]

    operations = [migrations.RunPython(copy_notes, migrations.RunPython.noop)]
