from drf_spectacular.openapi import AutoSchema


class Schema(AutoSchema):
    def get_operation_id(self) -> str:
        """Named after the view, such as `get_batches`. Names made from paths clash between a list and its items."""
        return f"{self.method.lower()}_{type(self.view).__name__.removesuffix('View').lower()}"
