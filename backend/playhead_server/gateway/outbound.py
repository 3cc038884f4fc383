"""The gateway's one way out. urllib3's messages quote URLs and headers, so none of them is passed on."""

import socket

import urllib3
from django.conf import settings
from urllib3 import BaseHTTPResponse, exceptions

from playhead_server.gateway.errors import Refusal
from playhead_server.gateway.limits import CONNECT_SECONDS

# Address translators forget a quiet connection, and a model can think for minutes without a word.
_KEEP_ALIVE = [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)]
if hasattr(socket, "TCP_KEEPIDLE"):
    _KEEP_ALIVE.append((socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 30))

_pools = urllib3.PoolManager(
    num_pools=max(1, len(settings.GATEWAY_UPSTREAMS)),
    maxsize=settings.GATEWAY_MAX_CALLS,
    timeout=urllib3.Timeout(connect=CONNECT_SECONDS, read=settings.GATEWAY_TIMEOUT_SECONDS),
    # A second try could be billed twice, and is the client's to make.
    retries=False,
    socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1), *_KEEP_ALIVE],
)


def send(method: str, url: str, headers: dict[str, str], body: bytes) -> BaseHTTPResponse:
    """Returns once the response's headers have come."""
    try:
        return _pools.urlopen(method, url, body=body or None, headers=headers, redirect=False, preload_content=False)
    except (exceptions.HTTPError, OSError, ValueError) as error:
        raise refusal_for(error) from None


def refusal_for(error: Exception) -> Refusal:
    match error:
        case exceptions.ReadTimeoutError():
            seconds = settings.GATEWAY_TIMEOUT_SECONDS
            return Refusal(504, "upstream_timeout", f"The upstream sent nothing for {seconds} s.")
        case exceptions.NameResolutionError():
            return Refusal(502, "upstream_unreachable", "The upstream's host name was not found.")
        case exceptions.ConnectTimeoutError():
            return Refusal(502, "upstream_unreachable", "The upstream did not accept a connection.")
        case exceptions.SSLError():
            return Refusal(502, "upstream_tls", "TLS with the upstream failed. Is its certificate trusted here?")
    return Refusal(502, "upstream_broke_off", "The upstream's response broke off, or could not be read.")
