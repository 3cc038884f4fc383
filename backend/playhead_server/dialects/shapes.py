"""Work out where to look once for each combination of attribute names, rather than once for each span.

A sender's spans come in a few shapes, so reading one costs the same however many conventions there are.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from playhead_server.dialects.base import Dialect, Keys
from playhead_server.dialects.registry import DIALECTS
from playhead_server.otlp.values import Attributes


class Shape(NamedTuple):
    """The dialects that a span is written in and, for each field, the names that it has, best first."""

    speakers: tuple[Dialect, ...]
    usage_speakers: tuple[Dialect, ...]
    cost_speakers: tuple[Dialect, ...]
    conversation_keys: Keys
    user_keys: Keys
    model_keys: Keys
    provider_keys: Keys
    tool_name_keys: Keys
    content_keys: Keys
    timed_speakers: tuple[Dialect, ...]
    error_speakers: tuple[Dialect, ...]
    quotes_names: bool


_KNOWN_KEYS = frozenset(key for dialect in DIALECTS for key in dialect.all_keys())


def shape_of(attributes: Attributes) -> Shape:
    return _shape(_KNOWN_KEYS.intersection(attributes.names))


@lru_cache(maxsize=4096)
def _shape(present: frozenset[str]) -> Shape:
    def found(lists: Iterable[Keys]) -> Keys:
        return tuple(dict.fromkeys(key for keys in lists for key in keys if key in present))

    speakers = tuple(d for d in DIALECTS if found([d.kind_keys, d.content_keys, d.usage_keys()]))
    return Shape(
        speakers=speakers,
        usage_speakers=tuple(d for d in speakers if found([d.usage_keys()])),
        cost_speakers=tuple(d for d in DIALECTS if found([d.cost_keys])),
        # A browser's own instrumentation sets session.id too, so any dedicated name outranks it.
        conversation_keys=tuple(sorted(found(d.conversation_keys for d in DIALECTS), key="session.id".__eq__)),
        user_keys=found(d.user_keys for d in DIALECTS),
        model_keys=tuple(sorted(found(d.model_keys for d in speakers), key="gen_ai.response.model".__ne__)),
        provider_keys=found(d.provider_keys for d in speakers),
        tool_name_keys=found(d.tool_name_keys for d in speakers),
        content_keys=found(d.content_keys for d in speakers),
        timed_speakers=tuple(d for d in DIALECTS if found([tuple(d.first_token_keys)])),
        error_speakers=tuple(d for d in DIALECTS if found([d.error_keys])),
        quotes_names=any(d.quotes_names for d in speakers),
    )
