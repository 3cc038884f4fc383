"""The one way that a credential leaves this process."""

from collections.abc import Mapping
from urllib.parse import urlsplit

import requests

from playhead._http.addresses import is_loopback


class Connection:
    """Sends the credential to the address that it was given, and to no other: it follows no redirect."""

    def __init__(self, url: str, secret: str, *, connect_seconds: float, answer_seconds: float) -> None:
        self._url, self._secret, self._timeout = url, secret, (connect_seconds, answer_seconds)
        host = urlsplit(url).hostname or ""
        # HTTP_PROXY cannot reach this machine's own service, and would see the key and the payloads.
        self._proxies = {"no_proxy": host} if is_loopback(host) else {}
        self._session = requests.Session()

    def request(
        self, method: str, path: str, body: bytes | None, headers: Mapping[str, str], *, stream: bool = False
    ) -> requests.Response:
        return self._session.request(
            method,
            self._url + path,
            data=body,
            headers=dict(headers),
            # A plain header would be overwritten by an entry in ~/.netrc.
            auth=self._authorize,
            proxies=dict(self._proxies),
            timeout=self._timeout,
            allow_redirects=False,
            stream=stream,
        )

    def close(self) -> None:
        self._session.close()

    def _authorize(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._secret}"
        return request
