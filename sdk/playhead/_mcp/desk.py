"""What one call of a tool works with: the API, and this server's own runs."""

import threading
import time
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from playhead._client import Client
from playhead._errors import NotFound
from playhead._mcp.answers import Refusal, clipped
from playhead._mcp.launching import Launcher
from playhead._providers.values import Object
from playhead._render.outline import Entry, Outline
from playhead._wire import given

_EVENTS_A_PAGE = 20_000


class Desk:
    def __init__(self, client: Client, launcher: Launcher, is_abandoned: threading.Event) -> None:
        """`is_abandoned` is set once nobody waits for the answer."""
        self.client, self.launcher, self.is_abandoned = client, launcher, is_abandoned
        self.url = client._service.url
        self.began = time.monotonic()

    def get(self, path: str, **query: object) -> Object:
        asked = urlencode(given(**query))
        return self.client._call("GET", f"{path}?{asked}" if asked else path)

    def post(self, path: str, body: object = None) -> Object:
        return self.client._call("POST", path, body)

    def every(self, path: str, body: object = None) -> list[Any]:
        return list(self.client._listed(path, body))

    def project(self, named: str | None) -> str:
        """Its path."""
        projects = self.every("/projects")
        found = [project for project in projects if named in (None, project["id"], project["slug"])]
        if len(found) != 1:
            choices = [f"{project['id']} {clipped(project['slug'])}" for project in projects]
            raise Refusal(f"Give `project` as one of the {len(projects)} that this token sees.", choices)
        return f"/projects/{found[0]['id']}"

    def conversation(self, named: str) -> Object:
        for own_id in self.client._candidates(named):
            with suppress(NotFound):
                return self.get(f"/conversations/{own_id}")
        raise Refusal("There is no such conversation that this token can read. Find one with search_conversations.")

    def steps(self, named: str) -> "Steps":
        conversation, cursor = self.conversation(named), None
        events: list[Object] = []
        while True:
            page = self.get(f"/conversations/{conversation['id']}/events", limit=_EVENTS_A_PAGE, cursor=cursor)
            events += page["results"]
            if (cursor := cursor_after(page)) is None:
                return Steps(conversation, events)


class Steps(Outline):
    """A conversation without its payloads."""

    def __init__(self, conversation: Object, events: list[Object]) -> None:
        tags = [{"name": name} for name in conversation["tags"]]
        attached: Object = {name: [] for name in ("notes", "scores", "findings")}
        turns = {event["trace_id"] for event in events}
        super().__init__({"conversation": conversation, "tags": tags, "turns": turns, **attached}, events)
        self.conversation = conversation
        self.id: str = conversation["id"]
        self.path = f"/conversations/{self.id}"

    def named(self, step: int | str) -> Entry:
        name, total = str(step).strip(), len(self.entries)
        if entry := self.by_id.get(name):
            return entry
        if name.isdecimal() and len(name) < 20 and 1 <= int(name) <= total:
            return self.entries[int(name) - 1]
        raise Refusal(f"There is no such step. Give a number from 1 to {total}, or an event's id.")

    def place(self, event_id: str | None) -> str:
        return f"step {self.by_id[event_id].number}" if event_id in self.by_id else "no step"


def cursor_after(page: Object) -> str | None:
    return parse_qs(urlsplit(page["next"]).query)["cursor"][0] if page["next"] else None


def next_page(page: Object, of: str) -> str:
    cursor = cursor_after(page)
    return f'For more {of}, call this tool again with the same arguments and cursor="{cursor}".' if cursor else ""
