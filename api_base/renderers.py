from typing import Any

import orjson
from rest_framework.renderers import JSONRenderer

_OPTIONS = orjson.OPT_PASSTHROUGH_DATACLASS | orjson.OPT_NON_STR_KEYS | orjson.OPT_UTC_Z


class DataclassRenderer(JSONRenderer):
    def render(self, data: Any, *_: Any, **__: Any) -> bytes:
        return b"" if data is None else orjson.dumps(data, self._plain, _OPTIONS)

    def _plain(self, value: Any) -> Any:
        """A dataclass gives only the fields that it declares, as the schema promises."""
        if names := getattr(value, "__dataclass_fields__", None):
            return {name: getattr(value, name) for name in names}
        return self.encoder_class().default(value)
