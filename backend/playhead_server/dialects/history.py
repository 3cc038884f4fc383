"""Read model calls in order without parsing their history again: a 400-step run resends 40,000 messages."""

from dataclasses import replace
from itertools import takewhile

from playhead_server.dialects.interpret import read_content
from playhead_server.dialects.types import Content, Message
from playhead_server.dialects.view import SpanView
from playhead_server.otlp.values import Attributes

# OpenInference gives each message attributes of its own, which take ten times as long to read as JSON does.
_PREFIX = "llm.input_messages."
_WORTH_SKIPPING = 8


class HistoryReader:
    """Gives what `read_content` gives."""

    def __init__(self) -> None:
        self._sent: list[list[bytes]] = []
        self._messages: list[Message] = []

    def read(self, view: SpanView) -> Content:
        pairs = view.span.attributes
        others, by_number = [], dict[str, list[int]]()
        for position, pair in enumerate(pairs):
            if (key := pair.key).startswith(_PREFIX):
                by_number.setdefault(key[len(_PREFIX) :].partition(".")[0], []).append(position)
            else:
                others.append(position)
        if not by_number or by_number.keys() != set(map(str, range(len(by_number)))):
            return read_content(view)
        groups = [by_number[str(number)] for number in range(len(by_number))]
        sent = [[pairs[position].SerializeToString() for position in group] for group in groups]
        resent = sum(takewhile(bool, map(list.__eq__, sent, self._sent)))
        content = None
        if resent > _WORTH_SKIPPING:
            # The first message stays, since conventions are recognised by it.
            kept = sorted(others + groups[0] + [position for group in groups[resent:] for position in group])
            lean = read_content(view._replace(attributes=Attributes([pairs[position] for position in kept])))
            if lean.input_messages and len(lean.input_messages) == 1 + len(groups) - resent:
                content = replace(lean, input_messages=self._messages[:resent] + lean.input_messages[1:])
        content = content or read_content(view)
        self._messages = content.input_messages or []
        # Where the messages came from another convention, these attributes say nothing about them.
        self._sent = sent if len(self._messages) == len(sent) else []
        return content
