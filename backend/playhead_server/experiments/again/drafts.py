"""A request on its way to being sent."""

from dataclasses import dataclass, replace
from typing import Any

from playhead._providers import Api
from playhead._providers.values import Object
from playhead_server.api.problems import Conflict

API_TITLES: dict[Api, str] = {"chat": "Chat Completions", "responses": "Responses", "messages": "Messages"}
_NAME_CHARACTERS = 60


class Unsendable(Conflict):
    """The message says why, to the caller."""


@dataclass(frozen=True, repr=False)
class Draft:
    api: Api
    request: Object
    notes: tuple[str, ...] = ()
    """How it departs from the recorded call, other than by the caller's edits."""


def edited(draft: Draft, changes: Object | list[Any] | None, model: str | None) -> Draft:
    """A list replaces the messages. An object is laid over the request, and a null in it removes the field."""
    if isinstance(changes, list):
        changes = {history_key(draft.api): changes}
    changes = (changes or {}) | ({"model": model} if model else {})
    kept = {key: value for key, value in (draft.request | changes).items() if value is not None or key not in changes}
    return replace(draft, request=kept)


def history_key(api: Api) -> str:
    return "input" if api == "responses" else "messages"


def named(value: object) -> str:
    """For a note."""
    return value[:_NAME_CHARACTERS] if isinstance(value, str) and value else "unnamed"
