"""What Strands adds to GenAI. Its messages are GenAI's span events."""

from playhead_server.dialects.base import Dialect
from playhead_server.dialects.types import Kind
from playhead_server.dialects.view import SpanView

_MEMORY_KINDS = {"memory.search": Kind.MEMORY_READ, "memory.add": Kind.MEMORY_WRITE}


class Strands(Dialect):
    kind_keys = ("gen_ai.event.start_time",)
    first_token_keys = {"gen_ai.server.time_to_first_token": 0.001}
    error_keys = ("gen_ai.tool.status",)

    def kind(self, view: SpanView) -> Kind | None:
        return _MEMORY_KINDS.get(view.span.name)

    def failed(self, view: SpanView) -> bool:
        return bool(view.attributes.first(*self.error_keys) == "error")
