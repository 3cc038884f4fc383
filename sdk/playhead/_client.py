"""Read conversations from Playhead's API, and annotate them."""

import math
import uuid
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import TracebackType
from typing import Any, Self
from urllib.parse import urlencode

import requests

from playhead._errors import NotFound, PlayheadError, UnreadableFile
from playhead._http.answers import explanation
from playhead._http.service import Service, pages
from playhead._replay.document import read_document
from playhead._replay.recording import Recording
from playhead._replay.records import Record
from playhead._wire import given

_PATIENCE_SECONDS = 10.0


class Client:
    """Reads conversations, and adds notes, tags and scores to them. Every failure is a `PlayheadError`.

    A `conversation_id` is Playhead's id, or the one that the agent sent.

    Args:
        url: The service's address. Defaults to `PLAYHEAD_URL`, then to http://127.0.0.1:4318.
        api_token: Defaults to `PLAYHEAD_API_TOKEN`. An ingest key will not do.
    """

    def __init__(self, url: str | None = None, api_token: str | None = None) -> None:
        self._service = Service("PLAYHEAD_API_TOKEN", "an API token", url, api_token, _PATIENCE_SECONDS)

    def conversation(self, conversation_id: str | uuid.UUID) -> Recording:
        """The whole conversation, with every payload."""
        try:
            head, events = read_document(self.export(conversation_id, "json"))
        except UnreadableFile as error:
            raise PlayheadError(f"The answer of {self._service.address} cannot be read: {error}.") from None
        own_id = head["conversation"]["id"]
        return Recording(head, events, lambda: self.export(own_id, "bundle"))

    def export(self, conversation_id: str | uuid.UUID, format: str) -> bytes:
        """The conversation as a file: `bundle`, `json`, `markdown`, `text`, `otlp` or `otlp-logs`."""
        response = self._about(conversation_id, "GET", f"export?{urlencode({'format': format})}")
        return self._accepted(response, "the export").content

    def add_note(self, conversation_id: str | uuid.UUID, text: str, *, event_id: str | None = None) -> Record:
        """Save a note on a conversation, or on one of its events."""
        return self._add(conversation_id, "note", text=text, event_id=event_id)

    def add_tag(self, conversation_id: str | uuid.UUID, name: str) -> Record:
        """Tag a conversation."""
        return self._add(conversation_id, "tag", name=name)

    def add_score(
        self,
        conversation_id: str | uuid.UUID,
        name: str,
        value: float | None = None,
        *,
        label: str | None = None,
        comment: str | None = None,
        event_id: str | None = None,
    ) -> Record:
        """Score a conversation, or one of its events, with a value, a label or a comment."""
        number = None if value is None else float(value)
        if number is not None and not math.isfinite(number):
            raise ValueError(f"A score's value must be finite, not {value!r}.")
        fields = {"name": name, "value": number, "label": label, "comment": comment, "event_id": event_id}
        return self._add(conversation_id, "score", **fields)

    def add_failure(
        self, conversation_id: str | uuid.UUID, expected: str, *, validator: Mapping[str, object] | None = None
    ) -> Record:
        """Mark a conversation as failed, with the outcome that it should have had and a way to tell."""
        return self._add(conversation_id, "failure", expected=expected, validator=validator and dict(validator))

    def close(self) -> None:
        """Close its connections, as leaving a `with` block does."""
        self._service.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.close()

    def _add(self, conversation_id: str | uuid.UUID, noun: str, **fields: object) -> Record:
        response = self._about(conversation_id, "POST", f"{noun}s", given(**fields))
        return Record(self._json(response, f"the {noun}"))

    def _call(self, method: str, path: str, body: object = None, *, subject: str = "the request") -> dict[str, Any]:
        """`path` is below /api/v1."""
        response = self._service.call(method, path, body, may_repeat=method == "GET")
        if response.status_code == 404:
            raise NotFound(f"{self._service.address} has nothing at {path} that this token can read.")
        return self._json(response, subject)

    def _project(self, named: str | None) -> dict[str, Any]:
        """By its id or slug. A token's only project need not be named."""
        projects: list[dict[str, Any]] = list(self._listed("/projects"))
        found = [project for project in projects if named in (None, project["id"], project["slug"])]
        if len(found) == 1:
            return found[0]
        if not projects:
            raise NotFound("This token sees no project.")
        lead = "Name the project with --project." if named is None else f"There is no project {named!r}."
        raise NotFound(f"{lead} There are: {', '.join(project['slug'] for project in projects)}.")

    def _about(self, conversation_id: object, method: str, route: str, body: object = None) -> requests.Response:
        named = str(conversation_id)
        for own_id in self._candidates(named):
            path = f"/conversations/{own_id}/{route}"
            # A write whose answer was lost may have been made, and would be made twice.
            response = self._service.call(method, path, body, may_repeat=method == "GET")
            if response.status_code != 404:
                return response
        raise NotFound(f"{self._service.address} has no conversation {named!r} that this token can read.")

    def _candidates(self, named: str) -> Iterator[str]:
        """Senders use UUIDs too, so one that is not Playhead's is still looked up."""
        with suppress(ValueError):
            yield str(uuid.UUID(named.strip()))
        found = {
            conversation["id"]: project["slug"]
            for project in (self._listed("/projects") if named.strip() else ())
            for conversation in self._listed(f"/projects/{project['id']}/conversations/search", {"external_id": named})
        }
        if len(found) > 1:
            choices = ", ".join(f"{own_id} in {slug}" for own_id, slug in found.items())
            raise PlayheadError(f"Several projects have a conversation {named!r}. Use Playhead's id: {choices}.")
        yield from found

    def _listed(self, path: str, body: object = None) -> Iterator[Any]:
        def fetch(route: str) -> dict[str, Any]:
            response = self._service.call("POST" if body else "GET", route, body)
            page = self._json(response, "the search")
            if not isinstance(page.get("results"), list):
                raise self._service.unexpected(response)
            return page

        for page in pages(path, fetch):
            yield from page["results"]

    def _json(self, response: requests.Response, subject: str) -> dict[str, Any]:
        return self._service.object_in(self._accepted(response, subject))

    def _accepted(self, response: requests.Response, subject: str) -> requests.Response:
        if response.status_code in (400, 409, 413, 422):
            raise PlayheadError(f"{self._service.address} refused {subject}. {explanation(response)}")
        if response.status_code not in (200, 201) or response.headers.get("Content-Type", "").startswith("text/html"):
            raise self._service.unexpected(response)
        return response
