"""The only places that the gateway connects to."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,49}")
# Servers differ on these: some take a backslash for a slash, decode twice, or ignore what follows a semicolon.
_WAY_OUT = re.compile(r"[\\%\x00-\x1f\x7f]|(?:^|/)\.\.?\s*(?:[/;]|$)")


@dataclass(frozen=True)
class Upstream:
    name: str
    base_url: str

    def address(self, path: str, query: str) -> str | None:
        """The URL of a decoded path beneath the base URL, or None if it might lead elsewhere."""
        if _WAY_OUT.search(path):
            return None
        address = f"{self.base_url}/{quote(path.lstrip('/'), safe='/:@,=+')}"
        # WSGI hands the query's bytes over as Latin-1.
        return f"{address}?{quote(query, safe='%&=+/:@,;?$', encoding='latin-1')}" if query else address


def parse_upstreams(listed: str) -> dict[str, Upstream]:
    """Errors do not quote a URL, which may hold a key."""
    upstreams = {}
    for pair in listed.replace(",", " ").split():
        name, _, url = pair.partition("=")
        if not _NAME.fullmatch(name) or not url:
            raise ValueError("must be name=URL pairs, with names of lower-case letters, digits, '.', '_' and '-'")
        if name in upstreams:
            raise ValueError(f"lists {name} twice")
        if not _is_base_url(url):
            raise ValueError(f"must give {name} an http:// or https:// URL with no user, password, query or fragment")
        upstreams[name] = Upstream(name, url.rstrip("/"))
    return upstreams


def _is_base_url(url: str) -> bool:
    try:
        parts = parse_url(url)
    except LocationParseError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.host) and not parts.auth and not set(url) & set("?#")
