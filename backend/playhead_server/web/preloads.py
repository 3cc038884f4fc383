"""What a page will ask the API for, so that the browser can fetch it while it is still loading the script."""

import re
from uuid import UUID

from django.conf import settings
from django.db import Error
from django.http import Http404, HttpRequest
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from playhead_server.conversations import ids
from playhead_server.conversations.access import access_conversation
from playhead_server.conversations.models import Event
from playhead_server.conversations.timeline import turns_of
from playhead_server.tenancy.authentication import BrowserAuthentication
from playhead_server.tenancy.roles import READ_PAYLOADS, SEE_TIMINGS

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_REPLAY = re.compile(rf"/projects/{_UUID}/conversations/({_UUID})")
# The page cannot be drawn without these, so they come first: a browser opens only six connections.
_FILES = {
    re.compile(r'<script type="module" crossorigin src="([^"]+)"'): "rel=modulepreload; crossorigin",
    re.compile(r'<link rel="stylesheet" crossorigin href="([^"]+)"'): "rel=preload; as=style; crossorigin",
    re.compile(r'<script src="([^"]+)"'): "rel=preload; as=script",
}
# Exactly as the web app asks, or the browser fetches them twice. The slowest is first.
_FOR_A_REPLAY = (
    "conversations/{}/events?limit=20000",
    "session",
    "projects?limit=1000",
    "conversations/{}",
    "conversations/{}/turns?limit=1000",
)


def preload_headers(request: HttpRequest, page: str) -> dict[str, str]:
    replay = _REPLAY.fullmatch(request.path)
    if replay is None or settings.SESSION_COOKIE_NAME not in request.COOKIES:
        return {}
    paths = [path.format(replay[1]) for path in _FOR_A_REPLAY]
    if event_id := _step_on_show(request, UUID(replay[1])):
        paths.append(f"conversations/{replay[1]}/events/{event_id}")
    links = [f"<{file}>; {how}" for tag, how in _FILES.items() for file in tag.findall(page)]
    links += [f"</api/v1/{path}>; rel=preload; as=fetch; crossorigin" for path in paths]
    return {"Link": ", ".join(links)}


def _step_on_show(request: HttpRequest, conversation_id: UUID) -> str | None:
    """The step that the address names, or else a guess at the first. A wrong guess costs only a request."""
    try:
        caller = Request(request, authenticators=[BrowserAuthentication()])
        conversation, standing = access_conversation(caller, conversation_id, need=SEE_TIMINGS)
        standing.require(READ_PAYLOADS)
        if named := request.GET.get("step"):
            return named if ids.split_event_id(named) else None
        if (turn := turns_of(conversation).only("conversation_id", "otlp_id").first()) is None:
            return None
        earliest = Event.objects.filter(trace=turn).order_by("start_ns", "-duration_ns")
        span_id = earliest.values_list("span_id", flat=True).first()
    except (Http404, PermissionDenied, Error):
        # The page is still sent, and the API tells it what is wrong.
        return None
    return None if span_id is None else ids.event_id(turn.otlp_id, span_id)
