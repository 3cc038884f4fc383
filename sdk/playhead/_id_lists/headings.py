"""What a column of ids is called."""

import re
from typing import Literal

Kind = Literal["user_ids", "conversation_ids", "external_ids"]
KINDS: tuple[Kind, ...] = ("user_ids", "conversation_ids", "external_ids")

_USER = re.compile(r"(?:end)?user(?:ids?|s)?")
_PERSON = re.compile(
    r"(?:customer|account|client|person|subject|member|contact)(?:ids?|s)?"
    r"|(?:user|customer)?e?mail(?:s|address|addresses)?|usernames?|login|uids?|distinctid"
)
_CONVERSATION = re.compile(r"(?:genai)?conversation(?:ids?|s)?")
_SESSION = re.compile(r"(?:session|thread|chat)(?:ids?|s)?")
_EXTERNAL = re.compile(r"externalids?")
_ANY = re.compile(r"(?:uu|gu)?ids?|identifiers?")

# The likeliest first. Within a rank, two headings are a matter for the person to settle.
_RANKS: dict[Kind, list[list[re.Pattern[str]]]] = {
    "user_ids": [[_USER], [_PERSON, _EXTERNAL, _ANY]],
    "conversation_ids": [[_CONVERSATION], [_SESSION, _EXTERNAL, _ANY]],
    "external_ids": [[_CONVERSATION, _EXTERNAL], [_SESSION, _ANY]],
}
_IN_OWN_EXPORT: dict[Kind, str] = {"user_ids": "user_ids", "conversation_ids": "id", "external_ids": "external_id"}
_LONGEST = 40


def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def names_ids(cell: str) -> bool:
    return len(cell) <= _LONGEST and any(
        pattern.fullmatch(plain(cell)) for pattern in (_USER, _PERSON, _CONVERSATION, _SESSION, _EXTERNAL, _ANY)
    )


def is_own_export(header: list[str]) -> bool:
    return {"id", "trace_count", "llm_calls"} <= set(header)


def likely_columns(header: list[str], kind: Kind) -> list[int]:
    if is_own_export(header):
        return [at for at, heading in enumerate(header) if heading == _IN_OWN_EXPORT[kind]]
    for rank in _RANKS[kind]:
        if found := [at for at, name in enumerate(header) if any(each.fullmatch(plain(name)) for each in rank)]:
            return found
    return []
