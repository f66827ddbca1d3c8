"""Send these with `annotations.core.signals.notify`."""

from django.dispatch import Signal

suggesters_changed = Signal()  # with `project`: one was added, changed or removed, or its file was imported
