"""What Strands adds to GenAI. Its messages are GenAI's span events."""

from playhead_server.dialects.base import Dialect
from playhead_server.dialects.conventions.genai import messages_in
from playhead_server.dialects.conventions.genai_events import tool_value
from playhead_server.dialects.types import Content, Kind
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

    def content(self, view: SpanView, kind: Kind) -> Content:
        if kind is not Kind.TOOL_CALL:
            return Content()
        # Told to write attributes rather than events, it still gives a tool's values as messages.
        said = messages_in(view.attributes)
        return Content(tool_value(said.input_messages or []), tool_value(said.output_messages or []))
