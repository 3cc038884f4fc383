"""A name is looked up once, and the socket is opened to the very address that passed the check.

`http.client` is handed that socket, so there is no second look-up, no redirect and no proxy.
"""

import http.client
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from ipaddress import ip_address
from typing import NamedTuple

from django.conf import settings

from playhead_server.outbound.addresses import Address, objection, spelt_addresses
from playhead_server.outbound.targets import NotSent, Target, parse_target

TOTAL_SECONDS = 10
_MOST_ADDRESSES = 4


class Reply(NamedTuple):
    status: int
    body: bytes


def check_url(url: str) -> None:
    """Refuse early what can be refused without a look-up."""
    if addresses := spelt_addresses(parse_target(url).host):
        _permitted(addresses)


def post(
    url: str, body: bytes, headers: Mapping[str, str], *, seconds: float = TOTAL_SECONDS, read_bytes: int = 0
) -> Reply:
    """Takes at most `seconds` in all, and reads only the first `read_bytes` of the response's body."""
    target, deadline = parse_target(url), time.monotonic() + seconds
    try:
        addresses = _permitted(spelt_addresses(target.host) or _look_up_within(target.host, seconds))
        with _connect(addresses, target.port, deadline) as sock, _cut_off_at(deadline, sock):
            reply = _exchange(sock, target, body, headers, read_bytes)
        # A response that was cut off can look complete.
        _seconds_until(deadline)
    except (OSError, http.client.HTTPException, ValueError) as error:
        is_late = isinstance(error, TimeoutError) or time.monotonic() >= deadline
        raise NotSent(f"There was no answer within {seconds:g} s." if is_late else _cause(error)) from None
    return reply


def look_up(host: str) -> list[Address]:
    return [ip_address(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def _look_up_within(host: str, seconds: float) -> list[Address]:
    """The system's resolver takes no time-out."""
    found: Future[list[Address]] = Future()

    def run() -> None:
        try:
            found.set_result(look_up(host))
        except Exception as error:
            found.set_exception(error)

    threading.Thread(target=run, name="look-up", daemon=True).start()
    return found.result(seconds)


def _permitted(addresses: list[Address]) -> list[Address]:
    allowed = settings.OUTBOUND_ALLOWED_NETWORKS
    if permitted := [address for address in addresses if objection(address, allowed) is None]:
        # IPv4 first: where a route for IPv6 is missing, trying it can use up the time.
        return sorted(permitted, key=lambda address: address.version)[:_MOST_ADDRESSES]
    raise NotSent(
        f"The host has {objection(addresses[0], allowed)}, which is refused. "
        "The operator can allow its network with PLAYHEAD_OUTBOUND_ALLOWED_NETWORKS."
    )


def _connect(addresses: list[Address], port: int, deadline: float) -> socket.socket:
    address, *others = addresses
    try:
        with ExitStack() as on_failure:
            sock = on_failure.enter_context(socket.socket(socket.AF_INET if address.version == 4 else socket.AF_INET6))
            sock.settimeout(_seconds_until(deadline) / len(addresses))
            sock.connect((str(address), port))
            sock.settimeout(_seconds_until(deadline))
            on_failure.pop_all()
    except OSError:
        if not others:
            raise
        return _connect(others, port, deadline)
    return sock


@contextmanager
def _cut_off_at(deadline: float, sock: socket.socket) -> Iterator[None]:
    """A socket's time-out starts again with every byte, so alone it would let a dribbling peer stay for ever."""

    def cut_off() -> None:
        with suppress(OSError):
            handle.shutdown(socket.SHUT_RDWR)

    # TLS takes the original's descriptor.
    with sock.dup() as handle:
        timer = threading.Timer(_seconds_until(deadline), cut_off)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


def _exchange(sock: socket.socket, target: Target, body: bytes, headers: Mapping[str, str], read_bytes: int) -> Reply:
    with closing(http.client.HTTPConnection(target.host, target.port)) as connection:
        connection.auto_open = 0
        connection.sock = _tls().wrap_socket(sock, server_hostname=target.host.rstrip(".")) if target.is_tls else sock
        sent = {"User-Agent": "Playhead", "Connection": "close", **headers, **target.headers}
        connection.request("POST", target.path, body, sent)
        with connection.getresponse() as response:
            return Reply(response.status, response.read(read_bytes) if read_bytes else b"")


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _seconds_until(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return left


def _cause(error: Exception) -> str:
    match error:
        case socket.gaierror():
            return "The host name was not found."
        case ssl.SSLCertVerificationError():
            return "The host's TLS certificate is not trusted, has expired, or is for another name."
        case ssl.SSLError():
            return "TLS with the host failed."
        case ConnectionRefusedError():
            return "The host refused the connection."
        case ConnectionError() | http.client.HTTPException() | ValueError():
            return "The response broke off, or was not HTTP."
    return "The host could not be reached."
