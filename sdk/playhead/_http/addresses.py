"""Pure: read the service's address, as a user writes it."""

import ipaddress
from urllib.parse import urlsplit


def base_url(written: str) -> str | None:
    """None if it is no HTTP address. One copied from an exporter's settings loses its path."""
    url = written.strip().rstrip("/").removesuffix("/v1/traces")
    try:
        parts = urlsplit(url)
        return url if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 else None
    except ValueError:
        return None


def host_and_port(url: str) -> str:
    """For messages, so without a login."""
    return urlsplit(url).netloc.rpartition("@")[2]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
