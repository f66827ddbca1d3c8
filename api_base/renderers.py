from typing import Any

from rest_framework.renderers import JSONRenderer
from rest_framework.utils.encoders import JSONEncoder


class _Encoder(JSONEncoder):
    def default(self, obj: Any) -> Any:
        """`asdict` would copy every value first, which takes longer than all the rest of a request."""
        if names := getattr(obj, "__dataclass_fields__", None):
            return {name: getattr(obj, name) for name in names}
        return super().default(obj)


class DataclassRenderer(JSONRenderer):
    encoder_class = _Encoder
