"""Pure: a URL, parsed once, so that what is checked is what is connected to."""

from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import unquote_to_bytes

from urllib3.util import parse_url

MAX_URL_LENGTH = 2000
_PORTS = {"http": 80, "https": 443}
_MAX_HOST_LENGTH = 253


class NotSent(Exception):
    """Its message is fit to show. It quotes neither the URL, which is often a secret, nor the response."""


@dataclass(frozen=True)
class Target:
    is_tls: bool
    host: str = field(repr=False)
    port: int
    path: str = field(repr=False)
    headers: dict[str, str] = field(repr=False)


def parse_target(url: str) -> Target:
    if len(url) > MAX_URL_LENGTH:
        raise NotSent(f"The address is over {MAX_URL_LENGTH:,} characters.")
    if not url.isprintable() or " " in url or "\\" in url:
        raise NotSent("The address may not hold spaces, backslashes or control characters.")
    if not url.lower().startswith(("http://", "https://")):
        raise NotSent("The address must start with https:// or http://.")
    try:
        parts = parse_url(url)
        host = (parts.host or "").strip("[]")
        host.encode("idna")
    except ValueError:
        raise NotSent("The address's host or port is malformed.") from None
    if not 0 < len(host) <= _MAX_HOST_LENGTH or "%" in host or parts.port == 0:
        raise NotSent("The address's host or port is malformed.")
    headers = {"Host": parts.netloc or host}
    if parts.auth:
        user, _, password = parts.auth.partition(":")
        headers["Authorization"] = "Basic " + b64encode(unquote_to_bytes(f"{user}:{password}")).decode()
    scheme = parts.scheme or "https"
    return Target(scheme == "https", host, parts.port or _PORTS[scheme], parts.request_uri, headers)
