"""Fields that the requests of several apps share."""

from rest_framework import serializers

from formats.encodings import checked_encoding
from formats.errors import FormatError


class EncodingField(serializers.CharField):
    def __init__(self) -> None:
        about = "The encoding of the text files, such as windows-1250. If it is blank, the encoding is detected."
        super().__init__(max_length=40, allow_blank=True, default="", help_text=about)

    def to_internal_value(self, data: str) -> str:
        try:
            return checked_encoding(super().to_internal_value(data))
        except FormatError as error:
            raise serializers.ValidationError(f"{error.cause}.") from None
