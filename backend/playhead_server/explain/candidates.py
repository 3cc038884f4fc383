"""Pure: which attributes could explain anything. Ids, payloads, measurements and symptoms cannot."""

import re
from collections.abc import Sequence
from functools import lru_cache

from playhead_server.dialects.base import CONVERSATION_NAMES, USER_NAMES
from playhead_server.dialects.registry import DIALECTS
from playhead_server.explain.samples import Sample

IDENTITY_KEYS = frozenset(key for dialect in DIALECTS for key in dialect.conversation_keys + dialect.user_keys)
_CONVENTIONAL = IDENTITY_KEYS.union(
    *((*one.content_keys, *one.usage_keys(), *one.cost_keys, *one.first_token_keys) for one in DIALECTS)
)
# These are matched against a key's words, in lower case and with a space between them.
_NEVER = re.compile(
    "|".join(
        (
            r"\b(user|enduser|session|conversation|thread|chat|trace|span|parent|run|invocation|event) ?(uu)?id$",
            r"\b(request|req|response|message|call|correlation) ?(uu)?id$",
            r"\b(user|enduser) (name|full name|hash)$|\b(username|email|uuid|guid|traceparent)$",
            r"^(input|output) (value|mime type)$|\b(messages?|documents) \d",
            r"\b(stacktrace|description|instructions|msg|json schema)$",
            r"\btoken count\b|\busage\b|(?<!max )(?<!budget )(?<!max output )(?<!max completion )\btokens$",
            r"\b(cost|duration|latency|elapsed|timestamp|ttft)( (usd|ms|s|ns|us|seconds|millis))?$",
            r"\btime( (ms|s|ns|seconds))?$|\btime to first\b",
        )
    )
)
_NUMBERED = re.compile(r"\.\d+(\.|$)")
_MAY_BE_A_PAYLOAD = re.compile(r"\b(input|output|prompt|completion|content|messages?|arguments|args|result|body|text)$")
_SETTING = re.compile(r"[A-Za-z][\w./:-]{0,39}")
_ABOUT_OUTCOMES = re.compile(
    r"\b(errors?|exception|failed|failure|success|outcome|status code|finish reasons?)\b"
    r"|(observation|log) level|level num"
)
_OUTCOMES = frozenset(("error", "errored", "failed", "failure", "exception", "ok", "success"))
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\WA-Z_]+")
_FEWEST_TO_JUDGE_SPREAD = 10


@lru_cache(maxsize=16_384)
def may_explain(key: str) -> bool:
    return key not in _CONVENTIONAL and not _NUMBERED.search(key) and not _NEVER.search(_words(key))


def holds_an_id(value: str) -> bool:
    return value.startswith("{") and any(name in value for name in (*CONVERSATION_NAMES, *USER_NAMES))


def is_a_payload(key: str, value: str) -> bool:
    """`prompt` may hold what the user said, or only the name of a template."""
    return _MAY_BE_A_PAYLOAD.search(_words(key)) is not None and not _SETTING.fullmatch(value)


def restates_status(key: str, value: str) -> bool:
    return value.lower() in _OUTCOMES or _ABOUT_OUTCOMES.search(_words(key)) is not None


def is_spread_like_an_id(key: str, holders: Sequence[Sample]) -> bool:
    """`shard.id` with its eight values is a category, and `ticket` with a new one in each conversation is not."""
    by_conversation = {sample.conversation: frozenset(sample.values[key]) for sample in holders}
    most = 0.5 if _is_named_as_an_id(key) else 0.9
    size = len(by_conversation)
    return size >= _FEWEST_TO_JUDGE_SPREAD and len(set(by_conversation.values())) > most * size


def _is_named_as_an_id(key: str) -> bool:
    return _words(key).rpartition(" ")[2] in ("id", "ids", "uid")


@lru_cache(maxsize=16_384)
def _words(key: str) -> str:
    return " ".join(_WORD.findall(key)).lower()
