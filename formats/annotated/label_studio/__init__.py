"""Label Studio's JSON and JSON-MIN. Its offsets count code points."""

from formats.annotated.label_studio.tasks import read
from formats.annotated.label_studio.writing import write

__all__ = ["read", "write"]
