from django.apps.registry import Apps
from django.db import migrations

from poetry_model.ocr_quality import ocr_quality


def measure_ocr_quality(apps: Apps, _: object) -> None:
    """Give each poem that is stored already the OCR quality of its worst page, a book at a time."""
    poems = apps.get_model("poems", "Poem")
    parts = apps.get_model("poems", "PoemPart")
    for book in list(apps.get_model("poems", "Finding").objects.values_list("book", flat=True)):
        worst: dict[int, float] = {}
        for poem, text in parts.objects.filter(poem__book=book).values_list("poem", "page__text"):
            quality = ocr_quality(text)
            if quality is not None:
                worst[poem] = min(quality, worst.get(poem, 1))
        poems.objects.bulk_update([poems(pk=pk, ocr_quality=each) for pk, each in worst.items()], ["ocr_quality"], 200)


class Migration(migrations.Migration):
    dependencies = [("poems", "0002_corrections")]

    operations = [migrations.RunPython(measure_ocr_quality, migrations.RunPython.noop)]
