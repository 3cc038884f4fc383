"""Pure: which addresses a tenant may have the service connect to."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

# Written out because `is_global` passes NAT64, 6to4 and multicast, and changes between patch releases of Python.
_NOT_PUBLIC = [
    (ip_network(network), description)
    for description, networks in {
        "an unspecified": "0.0.0.0/8 ::/128",
        "a loopback": "127.0.0.0/8 ::1/128",
        "a private": "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 fc00::/7",
        "a link-local": "169.254.0.0/16 fe80::/10",
        "a carrier NAT": "100.64.0.0/10",
        "a NAT64": "64:ff9b::/96 64:ff9b:1::/48",
        "a 6to4": "2002::/16 192.88.99.0/24",
        "a Teredo": "2001::/32",
        "an IPv4-mapped": "::ffff:0:0/96",
        "a multicast": "224.0.0.0/4 ff00::/8",
        "a cloud platform's": "168.63.129.16/32",
        "a documentation": "192.0.2.0/24 198.51.100.0/24 203.0.113.0/24 2001:db8::/32 3fff::/20",
        # The last three are all of IPv6 outside global unicast.
        "a reserved": "192.0.0.0/24 198.18.0.0/15 240.0.0.0/4 2001::/23 ::/3 4000::/2 8000::/1",
    }.items()
    for network in networks.split()
]


def objection(address: Address, allowed: Sequence[Network]) -> str | None:
    """What the address is, such as "a loopback address", if it must be refused."""
    if any(address in network for network in allowed):
        return None
    return next((f"{description} address" for network, description in _NOT_PUBLIC if address in network), None)


def spelt_addresses(host: str) -> list[Address]:
    """Those that a host stands for without a look-up, in any spelling, such as 0x7f.1."""
    host = host.lower().removesuffix(".")
    if host == "localhost" or host.endswith(".localhost"):
        return [ip_address("127.0.0.1"), ip_address("::1")]
    with suppress(ValueError):
        return [ip_address(host)]
    with suppress(OSError, ValueError):
        return [IPv4Address(socket.inet_aton(host))]
    return []


def parse_networks(text: str) -> tuple[Network, ...]:
    networks = []
    for entry in text.replace(",", " ").split():
        try:
            networks.append(ip_network(entry))
        except ValueError:
            raise ValueError(f"must list networks such as 10.2.0.0/16 or 127.0.0.1, not {entry[:60]!r}") from None
    return tuple(networks)
