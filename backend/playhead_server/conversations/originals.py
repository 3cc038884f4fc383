"""The spans behind steps, as the dialects see them."""

from collections.abc import Iterable
from functools import cache

from playhead_server.conversations import ids
from playhead_server.conversations.timeline import Step
from playhead_server.crypto.keyring import Keyring
from playhead_server.dialects.answers import read_answer
from playhead_server.dialects.history import HistoryReader
from playhead_server.dialects.types import Content, Message
from playhead_server.dialects.view import SpanView
from playhead_server.otlp.spans import RawLog, RawSpan
from playhead_server.otlp.values import Origin
from playhead_server.storage.reading import SpanReader


class Originals:
    """Can read any step in the turns of `steps`. Going through them in order opens each blob about once."""

    def __init__(self, keyring: Keyring, steps: Iterable[Step]) -> None:
        self._reader = SpanReader(keyring, {step.trace.key: bytes(step.trace.otlp_id) for step in steps})
        self._origin = cache(Origin.parse)
        self._history = HistoryReader()

    def raw(self, step: Step) -> tuple[RawSpan, list[RawLog]]:
        return self._reader.read(bytes(step.trace.otlp_id), ids.span_bytes(step.event.span_id))

    def view(self, step: Step) -> SpanView:
        span, logs = self.raw(step)
        return SpanView.parse(span.body, self._origin(span.origin), logs)

    def content(self, view: SpanView) -> Content:
        """Quickest when model calls are read in order."""
        return self._history.read(view)

    def answer(self, step: Step) -> list[Message]:
        span, logs = self.raw(step)
        return read_answer(span.body, self._origin(span.origin), logs)
