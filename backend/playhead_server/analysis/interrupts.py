"""Whether a LangGraph graph stopped to wait for someone, and what it asked them."""

import re
from typing import Any

from playhead_server.dialects.coerce import as_list, as_mapping, as_sent, as_text
from playhead_server.dialects.parts import first_of, text_part
from playhead_server.dialects.types import Part
from playhead_server.dialects.view import SpanView

RAISED = "GraphInterrupt"
_ASKING_KEYS = ("question", "message", "prompt")
_IN_A_REPR = re.compile(
    rf"""\(Interrupt\(value=(?:\{{[^{{}}]*?'(?:{"|".join(_ASKING_KEYS)})': )?(['"])(?P<text>(?:\\.|(?!\1)[^\\])*)\1"""
)
_ESCAPE = re.compile(r"""\\([n'"\\])""")
_LONGEST_REPR = 20_000


def asked_in_output(output: Any) -> list[Part] | None:
    """None unless it paused. Empty for a pause that asks nothing, such as `interrupt_before`."""
    if "__interrupt__" not in as_mapping(output):
        return None
    values = (as_mapping(one).get("value") for one in as_list(output["__interrupt__"]))
    asked = (first_of(as_mapping(value), *_ASKING_KEYS) or value for value in values)
    return [text_part(as_sent(one)) for one in asked if one]


def asked_in_exception(view: SpanView) -> list[Part] | None:
    """The same, as instrumentors record it: an exception in the node, whose message is Python's `repr`."""
    for event in view.span_events():
        if (as_text(event.attributes.first("exception.type")) or "").endswith(RAISED):
            found = _IN_A_REPR.match(as_text(event.attributes.first("exception.message")) or "", endpos=_LONGEST_REPR)
            return [text_part(_unescaped(found["text"]))] if found else []
    return None


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: "\n" if escape[1] == "n" else escape[1], text)
