"""What a page will ask the API for, so that the browser can fetch it while it is still loading the script."""

import re

from django.conf import settings
from django.http import HttpRequest

_REPLAY = re.compile(r"/projects/[0-9a-f-]{36}/conversations/([0-9a-f-]{36})")
_SCRIPT = re.compile(r'<script type="module" crossorigin src="([^"]+)"')
# Exactly as the web app asks, or the browser fetches them twice.
_FOR_A_REPLAY = (
    "session",
    "projects?limit=1000",
    "conversations/{}",
    "conversations/{}/turns?limit=1000",
    "conversations/{}/events?limit=20000",
)


def preload_headers(request: HttpRequest, page: str) -> dict[str, str]:
    replay = _REPLAY.fullmatch(request.path)
    if replay is None or settings.SESSION_COOKIE_NAME not in request.COOKIES:
        return {}
    # The script first, since a browser opens only six connections.
    links = [f"<{script}>; rel=modulepreload; crossorigin" for script in _SCRIPT.findall(page)]
    links += [f"</api/v1/{path.format(replay[1])}>; rel=preload; as=fetch; crossorigin" for path in _FOR_A_REPLAY]
    return {"Link": ", ".join(links)}
