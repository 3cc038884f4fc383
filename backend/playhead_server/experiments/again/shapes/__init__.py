"""Write a call in any of the three APIs, saying what could not be carried over. Pure."""

from collections.abc import Callable
from typing import Any

from playhead._providers import Api
from playhead._providers.values import Object, as_object, objects_in
from playhead_server.dialects.coerce import as_list
from playhead_server.dialects.messages import request_messages
from playhead_server.dialects.types import Message
from playhead_server.experiments.again.drafts import API_TITLES, Draft, Unsendable, named
from playhead_server.experiments.again.shapes import chat, messages, responses
from playhead_server.experiments.again.shapes.prompts import Prompt
from playhead_server.experiments.again.shapes.settings import read_settings
from playhead_server.experiments.again.shapes.tools import read_tools
from playhead_server.experiments.again.shapes.utterances import read_utterances

_WRITERS: dict[Api, Callable[[Prompt], Object]] = {
    "chat": chat.write,
    "responses": responses.write,
    "messages": messages.write,
}


def written(api: Api, history: list[Message], definitions: list[Any], parameters: Object) -> Draft:
    notes: list[str] = []
    prompt = Prompt(read_utterances(history, notes), read_tools(definitions, notes), read_settings(parameters), notes)
    if not prompt.tools:
        prompt.take("tool_choice", "parallel_tool_calls")
    request = prompt.take("model") | _WRITERS[api](prompt)
    if "previous_response_id" in prompt.settings:
        raise Unsendable("This call's history is with the provider (previous_response_id): send it as Responses.")
    notes += [f"Left out {named(name)}: it is not carried over to {API_TITLES[api]}." for name in prompt.settings]
    return Draft(api, request, tuple(notes))


def translated(draft: Draft, api: Api) -> Draft:
    if api == draft.api:
        return draft
    request = draft.request
    other = written(api, request_messages(request) or [], as_list(request.get("tools")), request)
    blocks = (block for message in as_list(request.get("messages")) for block in _blocks_of(message))
    lost = ["Left out the marks on tool results that say they are errors."] * any(one.get("is_error") for one in blocks)
    return Draft(api, other.request, (*draft.notes, *other.notes, *lost))


def _blocks_of(message: object) -> list[Object]:
    return objects_in(as_object(message).get("content"))
