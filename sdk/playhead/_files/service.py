"""Requests to the Playhead that the environment names, retried while it is busy."""

import contextlib
import ipaddress
import os
import time
from collections.abc import Mapping
from urllib.parse import urlsplit

import click
import requests

from playhead._configure import DEFAULT_URL
from playhead._files.answers import explanation
from playhead._files.terminal import tell

_TIMEOUTS = (10.0, 120.0)  # to connect, and between the bytes of an answer
_BUSY = (429, 502, 503, 504)
_PATIENCE_SECONDS = 300.0
_LONGEST_PAUSE_SECONDS = 30.0


class Service:
    def __init__(self, variable: str, needs: str) -> None:
        """`variable` holds the credential, which `needs` describes."""
        self._url, host = _url()
        self.address = urlsplit(self._url).netloc.rpartition("@")[2]
        self._variable = variable
        self._secret = os.environ.get(variable, "").strip()
        if not (self._secret and self._secret.isascii() and self._secret.isprintable()):
            raise click.ClickException(f"Set {variable} to {needs}. `playhead admin bootstrap` prints one.")
        # HTTP_PROXY cannot reach this machine's own service, and would see the key and the payloads.
        self._proxies = {"no_proxy": host} if _is_loopback(host) else {}
        self._session = requests.Session()
        self._has_answered = False

    def close(self) -> None:
        self._session.close()

    def request(
        self, method: str, path: str, body: bytes | None = None, headers: Mapping[str, str] | None = None
    ) -> requests.Response:
        """The first answer that is not a call to try again. Raises if there is none, or the credential is refused."""
        deadline, pause, told = time.monotonic() + _PATIENCE_SECONDS, 0.5, False
        while True:
            try:
                response = self._attempt(method, path, body, headers)
            except requests.RequestException as error:
                trouble, asked = f"{self.address} cannot be reached ({_cause(error)}).", ""
                # A server that has answered is probably restarting. One that never has is probably not there.
                if not self._has_answered:
                    raise click.ClickException(f"{trouble} Check PLAYHEAD_URL, and that Playhead is running.") from None
            else:
                self._has_answered = True
                if response.status_code in (401, 403):
                    raise click.ClickException(f"{self.address} refused {self._variable}. {explanation(response)}")
                if response.status_code not in _BUSY:
                    return response
                trouble = f"{self.address} is busy. {explanation(response)}"
                asked = response.headers.get("Retry-After", "")
            wait = float(asked) if asked.isdecimal() else pause
            if time.monotonic() + wait > deadline:
                raise click.ClickException(f"{trouble} Run the command again later.")
            if not told:
                tell(f"{trouble} Trying again for up to {_PATIENCE_SECONDS / 60:.0f} minutes.")
            time.sleep(wait)
            pause, told = min(2 * pause, _LONGEST_PAUSE_SECONDS), True

    def unexpected(self, response: requests.Response) -> click.ClickException:
        if response.status_code >= 500:
            return click.ClickException(f"{self.address} failed. {explanation(response)}")
        return click.ClickException(
            f"{self.address} did not answer as Playhead does. {explanation(response)} Check PLAYHEAD_URL."
        )

    def _attempt(
        self, method: str, path: str, body: bytes | None, headers: Mapping[str, str] | None
    ) -> requests.Response:
        return self._session.request(
            method,
            self._url + path,
            data=body,
            headers={"User-Agent": "playhead-cli", **(headers or {})},
            # A plain header would be overwritten by an entry in ~/.netrc.
            auth=self._authorize,
            proxies=dict(self._proxies),
            timeout=_TIMEOUTS,
            allow_redirects=False,
        )

    def _authorize(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._secret}"
        return request


def _url() -> tuple[str, str]:
    url = (os.environ.get("PLAYHEAD_URL", "").strip() or DEFAULT_URL).rstrip("/").removesuffix("/v1/traces")
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url, parts.hostname
    raise click.ClickException(f"PLAYHEAD_URL must look like {DEFAULT_URL}.")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _cause(error: BaseException) -> str:
    """The innermost error, which says in a few words what the layers around it say in a paragraph."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "strerror", None) or type(error).__name__
