"""Token counts from the usage object of any provider or library, with input always including the cache."""

from collections.abc import Iterable
from typing import Any

from playhead_server.dialects.coerce import as_count, as_mapping
from playhead_server.dialects.types import Usage

_INPUT = ("input_tokens", "prompt_tokens", "inputTokens", "promptTokens", "prompt_token_count", "promptTokenCount")
_OUTPUT = (
    *("output_tokens", "completion_tokens", "outputTokens", "completionTokens"),
    *("candidates_token_count", "candidatesTokenCount"),
)
_DETAILS = ("prompt_tokens_details", "input_tokens_details", "input_token_details")
_CACHED = ("cached_tokens", "cache_read", "cached_content_token_count", "cachedContentTokenCount")
_WRITTEN = ("cache_write_tokens", "cache_creation")
# Anthropic and Bedrock count these beside the input, not within it.
_CACHED_APART = ("cache_read_input_tokens", "cacheReadInputTokens")
_WRITTEN_APART = ("cache_creation_input_tokens", "cacheWriteInputTokens")


def count_in(fields: dict[str, Any], *names: str) -> int | None:
    return next((count for name in names if (count := as_count(fields.get(name))) is not None), None)


def read_usage(sent: Any) -> Usage | None:
    fields = as_mapping(sent)
    input_tokens, output_tokens = count_in(fields, *_INPUT), count_in(fields, *_OUTPUT)
    if input_tokens is None and output_tokens is None:
        return None
    if thoughts := count_in(fields, "thoughts_token_count", "thoughtsTokenCount"):
        output_tokens = (output_tokens or 0) + thoughts  # Gemini counts them apart, and bills them as output
    details = next((found for name in _DETAILS if (found := as_mapping(fields.get(name)))), fields)
    cached, written = count_in(details, *_CACHED), count_in(details, *_WRITTEN)
    cached_apart, written_apart = count_in(fields, *_CACHED_APART), count_in(fields, *_WRITTEN_APART)
    if cached is not None or (cached_apart is None and written_apart is None):
        return Usage(input_tokens, output_tokens, cached, written_apart if written is None else written)
    # A library that has already added them to the input also gives a total that says so.
    is_included = count_in(fields, "total_tokens", "totalTokens") == (input_tokens or 0) + (output_tokens or 0)
    usage = Usage(input_tokens, output_tokens, cached_apart, written_apart)
    return usage if is_included else with_cache_added(usage)


def with_cache_added(usage: Usage) -> Usage:
    return usage._replace(input=(usage.input or 0) + (usage.cached or 0) + (usage.cache_write or 0))


def merge_usage(reports: Iterable[Usage | None]) -> Usage | None:
    """One span's usage, which it may give in several conventions. The first wins, and the rest fill what it lacks."""
    merged = None
    for usage in reports:
        if merged is None:
            merged = usage
        elif usage is not None:
            merged = Usage(*(own if own is not None else other for own, other in zip(merged, usage, strict=True)))
    # More cached than input shows a sender that counts them apart.
    if merged is not None and (merged.cached or 0) + (merged.cache_write or 0) > (merged.input or 0):
        return with_cache_added(merged)
    return merged
