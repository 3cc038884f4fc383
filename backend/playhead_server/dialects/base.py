"""What a convention must tell about a span."""

from typing import Any, ClassVar

from playhead_server.dialects.coerce import as_count, as_number, decoded
from playhead_server.dialects.types import Content, Kind, Usage
from playhead_server.dialects.usage import read_usage
from playhead_server.dialects.view import SpanView

Keys = tuple[str, ...]


_CONVERSATION_NAMES = ("session_id", "sessionId", "conversation_id", "conversationId")
CONVERSATION_NAMES = (*_CONVERSATION_NAMES, "thread_id", "threadId", "chat_id", "chatId")
"""What applications call their ids, where a library lets them attach any metadata."""
USER_NAMES = ("user_id", "userId")


def under(prefix: str, names: Keys) -> Keys:
    return tuple(f"{prefix}.{name}" for name in names)


class Dialect:
    """One attribute convention.

    Real spans mix conventions, so every dialect that recognises a span is asked, field by field and in the
    registry's order, and the first answer wins. Most fields are just a list of attribute names; override a method
    where a convention needs more. No method may raise, whatever the attributes hold.
    """

    kind_keys: ClassVar[Keys] = ()
    """A span is written in this convention if it has one of these, of `content_keys` or of the usage keys."""
    conversation_keys: ClassVar[Keys] = ()
    """Read from every span, recognised or not, as are `user_keys`."""
    user_keys: ClassVar[Keys] = ()
    model_keys: ClassVar[Keys] = ()
    provider_keys: ClassVar[Keys] = ()
    tool_name_keys: ClassVar[Keys] = ()
    input_token_keys: ClassVar[Keys] = ()
    output_token_keys: ClassVar[Keys] = ()
    cached_token_keys: ClassVar[Keys] = ()
    cache_write_token_keys: ClassVar[Keys] = ()
    cost_keys: ClassVar[Keys] = ()
    usage_json_keys: ClassVar[Keys] = ()
    """For a provider's own usage object, as JSON."""
    first_token_keys: ClassVar[dict[str, float]] = {}
    """Each with the seconds in its unit."""
    error_keys: ClassVar[Keys] = ()
    """`failed` is asked about spans that have one of these."""
    quotes_names: ClassVar[bool] = False
    """Whether even ids and model names are JSON-encoded."""
    content_keys: ClassVar[Keys] = ()
    """Any of these shows that the span carries a payload, without the cost of reading it."""

    def usage_keys(self) -> Keys:
        return self.input_token_keys + self.output_token_keys + self.usage_json_keys

    def all_keys(self) -> Keys:
        identity = self.conversation_keys + self.user_keys + self.model_keys + self.provider_keys + self.tool_name_keys
        measures = (*self.usage_keys(), *self.cost_keys, *self.first_token_keys)
        return self.kind_keys + self.content_keys + self.error_keys + measures + identity

    def kind(self, view: SpanView) -> Kind | None:
        """The span's kind, or None if this convention does not give one."""
        return None

    def content(self, view: SpanView, kind: Kind) -> Content:
        """Parse the payload. This runs when someone looks, not for every span that is indexed."""
        return Content()

    def opening(self, view: SpanView, kind: Kind) -> Content:
        """As much of the content as holds the user's latest words. Override it where less is much quicker to read."""
        return self.content(view, kind)

    def usage(self, view: SpanView) -> Usage | None:
        first = view.attributes.first
        input_tokens, output_tokens = as_count(first(*self.input_token_keys)), as_count(first(*self.output_token_keys))
        if input_tokens is None and output_tokens is None:
            return read_usage(decoded(first(*self.usage_json_keys)))
        if view.attributes.names.isdisjoint(self.cached_token_keys + self.cache_write_token_keys):
            return Usage(input_tokens, output_tokens)
        cached, cache_write = as_count(first(*self.cached_token_keys)), as_count(first(*self.cache_write_token_keys))
        return Usage(input_tokens, output_tokens, cached, cache_write)

    def model(self, view: SpanView) -> Any:
        """Asked only about a model call that has none of any dialect's `model_keys`."""
        return None

    def cost(self, view: SpanView) -> Any:
        """The cost in US dollars, if the sender reports one."""
        return view.attributes.first(*self.cost_keys)

    def seconds_to_first_token(self, view: SpanView) -> float | None:
        for key, unit in self.first_token_keys.items():
            if (amount := as_number(view.attributes.first(key))) is not None:
                return amount * unit
        return None

    def failed(self, view: SpanView) -> bool:
        return False
