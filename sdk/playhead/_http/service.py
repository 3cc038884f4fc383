"""Requests to Playhead, retried while it is busy."""

import json
import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import requests

from playhead._errors import AccessDenied, PlayheadError, Unavailable
from playhead._http.addresses import base_url, host_and_port
from playhead._http.answers import explanation
from playhead._http.connection import Connection
from playhead._wire import DEFAULT_URL

_API = "/api/v1"
_CONNECT_SECONDS = 10.0
_BUSY = (429, 502, 503, 504)
_LONGEST_PAUSE_SECONDS = 30.0


class Service:
    def __init__(
        self,
        variable: str,
        needs: str,
        url: str | None = None,
        secret: str | None = None,
        patience: float = 300.0,
        tell: Callable[[str], None] | None = None,
        timeout: float = 300.0,
    ) -> None:
        """`variable` holds the credential, which `needs` describes, unless it is given. `tell` hears of a long wait.

        `timeout` is the longest silence within an answer.
        """
        self.url = _url(url)
        self.address = host_and_port(self.url)
        self._credential = variable if secret is None else "the credential"
        key = (os.environ.get(variable, "") if secret is None else secret).strip()
        if not (key and key.isascii() and key.isprintable()):
            asked = f"Set {variable} to" if secret is None else "The credential must be"
            raise AccessDenied(f"{asked} {needs}. `playhead admin bootstrap` prints one.")
        self._patience, self._tell = patience, tell
        self._connection = Connection(self.url, key, connect_seconds=_CONNECT_SECONDS, answer_seconds=timeout)
        self._has_answered = False

    def close(self) -> None:
        self._connection.close()

    def call(
        self, method: str, route: str, body: object = None, *, may_repeat: bool = True, stream: bool = False
    ) -> requests.Response:
        """`route` is below /api/v1, and `body` is sent as JSON."""
        sent, headers = (
            (None, {}) if body is None else (json.dumps(body).encode(), {"Content-Type": "application/json"})
        )
        return self.request(method, _API + route, sent, headers, may_repeat=may_repeat, stream=stream)

    def object_in(self, response: requests.Response) -> dict[str, Any]:
        with suppress(ValueError):
            if isinstance(answer := response.json(), dict):
                return answer
        raise self.unexpected(response)

    def request(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        headers: Mapping[str, str] | None = None,
        *,
        may_repeat: bool = True,
        also_busy: int | None = None,
        stream: bool = False,
    ) -> requests.Response:
        """The first answer that is not a call to try again. Raises if there is none, or the credential is refused."""
        headers = {"User-Agent": "playhead-cli", **(headers or {})}
        deadline, pause, told = time.monotonic() + self._patience, 0.5, False
        while True:
            is_safe, how_long = may_repeat, f"for up to {self._patience / 60:.0f} minutes"
            try:
                response = self._connection.request(method, path, body, headers, stream=stream)
            except requests.RequestException as error:
                trouble, asked = f"{self.address} cannot be reached ({_cause(error)}).", ""
                # A server that has answered is probably restarting. One that never has is probably not there.
                if not self._has_answered:
                    raise Unavailable(f"{trouble} {_advice(error)}") from None
            else:
                self._has_answered = True
                status, asked = response.status_code, response.headers.get("Retry-After", "")
                if status in (401, 403):
                    raise AccessDenied(f"{self.address} refused {self._credential}. {explanation(response)}")
                if status not in _BUSY and not (status == also_busy and asked):
                    return response
                trouble = f"{self.address} is busy. {explanation(response)}"
                # Indexing what was just sent takes a moment, which is no news.
                told |= status == also_busy
                # A request that was throttled was not acted on.
                is_safe = may_repeat or status == 429
                # A quota on the rate is sure to let it in, however long that takes.
                if response.headers.get("RateLimit-Reset", "").isdecimal():
                    deadline = time.monotonic() + self._patience
                    how_long = "until it is let in"
            wait = float(asked) if asked.isdecimal() else pause
            if not is_safe or time.monotonic() + wait > deadline:
                raise Unavailable(f"{trouble} Try again later.")
            if self._tell and not told:
                self._tell(f"{trouble} Trying again {how_long}.")
            time.sleep(wait)
            pause, told = min(2 * pause, _LONGEST_PAUSE_SECONDS), True

    def unexpected(self, response: requests.Response) -> Unavailable:
        if response.status_code >= 500:
            return Unavailable(f"{self.address} failed. {explanation(response)}")
        return Unavailable(
            f"{self.address} did not answer as Playhead does. {explanation(response)} Check PLAYHEAD_URL."
        )


def pages(route: str, fetch: Callable[[str], dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Each page of a list, as `fetch` gets it from a route with its query."""
    query: str | None = "limit=500"
    while query:
        yield (page := fetch(f"{route}?{query}"))
        # Only the query: behind a proxy the link may name another host, which must not see the token.
        query = page.get("next") and urlsplit(page["next"]).query


def _url(given: str | None) -> str:
    if url := base_url((given or os.environ.get("PLAYHEAD_URL", "")).strip() or DEFAULT_URL):
        return url
    raise PlayheadError(f"{'The url' if given else 'PLAYHEAD_URL'} must look like {DEFAULT_URL}.")


def _advice(error: requests.RequestException) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "Check PLAYHEAD_URL. To trust a private CA, set REQUESTS_CA_BUNDLE."
    return "Check PLAYHEAD_URL, and that Playhead is running."


def _cause(error: BaseException) -> str:
    """The innermost error, which says in a few words what the layers around it say in a paragraph."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "strerror", None) or type(error).__name__
