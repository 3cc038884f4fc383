"""The address rule is tested as a pure function. The client meets only this file's own loopback servers."""

import datetime
import ssl
import threading
import time
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.test import override_settings

from playhead_server.outbound import client
from playhead_server.outbound.addresses import objection, parse_networks, spelt_addresses
from playhead_server.outbound.targets import NotSent, parse_target
from tests.support.alerts import Receiver

LOOPBACK = ip_address("127.0.0.1")
REFUSED = {
    "unspecified": "0.0.0.0 0.1.2.3 ::",
    "loopback": "127.0.0.1 127.255.0.9 ::1",
    "private": "10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 fc00::1 fdff::1",
    "link-local": "169.254.1.1 fe80::1",
    "carrier NAT": "100.64.0.0 100.127.255.255",
    "NAT64": "64:ff9b::a00:1 64:ff9b:1::1",
    "6to4": "2002:a00:1:: 192.88.99.1",
    "Teredo": "2001::1",
    "mapped": "::ffff:10.0.0.1 ::ffff:1.2.3.4",
    "multicast": "224.0.0.1 239.255.255.255 ff02::1",
    "documentation": "192.0.2.1 198.51.100.1 203.0.113.1 2001:db8::1 3fff::1",
    "reserved": "192.0.0.8 198.19.0.1 240.0.0.1 255.255.255.255 ::10.0.0.1 ::ffff:0:a00:1 100::1 fec0::1 5f00::1",
}


@pytest.mark.parametrize("why", REFUSED)
def test_an_address_that_is_not_public_is_refused_by_name(why):
    for address in REFUSED[why].split():
        assert why in objection(ip_address(address), ()), address


def test_public_addresses_pass_right_up_to_the_edges():
    edges = "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.32.0.0 223.255.255.255 2003:: 2600::1"
    assert [address for address in edges.split() if objection(ip_address(address), ())] == []


def test_an_allowed_network_opens_only_itself():
    allowed = parse_networks("10.2.0.0/16, fd00::/8 127.0.0.1")
    tried = ["10.2.9.9", "fd00::5", "127.0.0.1", "10.3.0.1", "127.0.0.2", "::ffff:10.2.0.1"]
    assert [objection(ip_address(address), allowed) is None for address in tried] == [True] * 3 + [False] * 3
    with pytest.raises(ValueError, match="not 'intranet'"):
        parse_networks("10.0.0.0/8,intranet")


@pytest.mark.parametrize("host", ["127.1", "2130706433", "0x7f.1", "0177.0.0.1", "127.0.0.1.", "a.LocalHost."])
def test_a_host_is_known_however_it_is_spelt(host):
    assert LOOPBACK in spelt_addresses(parse_target(f"http://{host}/").host)


@pytest.mark.parametrize(
    "url",
    [
        *("", "hooks.invalid/a", "ftp://hooks.invalid", "http://", "http://a.invalid:99999", "http://a.invalid:0"),
        *("http://a.invalid/\r\nX: y", "http://a.invalid\\@b.invalid", "http://[fe80::1%25x]/", "http://a..invalid"),
        "http://a.invalid/" + "a" * 2000,
    ],
)
def test_a_malformed_url_is_refused_without_being_quoted(url):
    with pytest.raises(NotSent, match="The address") as refusal:
        parse_target(url)
    assert "invalid" not in str(refusal.value)


@pytest.fixture(autouse=True)
def looked_up(monkeypatch):
    names = []
    monkeypatch.setattr(client, "look_up", lambda host: names.append(host) or [LOOPBACK])
    return names


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server


@pytest.fixture
def allowed():
    with override_settings(OUTBOUND_ALLOWED_NETWORKS=parse_networks("127.0.0.1")):
        yield


@pytest.mark.parametrize("host", ["127.0.0.1", "2130706433", "hooks.invalid", "public.invalid@127.0.0.1"])
def test_loopback_is_never_connected_to_by_default(receiver, host):
    with pytest.raises(NotSent, match=r"loopback.*PLAYHEAD_OUTBOUND_ALLOWED_NETWORKS"):
        client.post(f"http://{host}:{receiver.port}/", b"", {})
    assert receiver.connections == 0


def test_an_allowed_host_is_looked_up_once_and_reached_without_a_proxy(receiver, allowed, looked_up, monkeypatch):
    with Receiver() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        reply = client.post(f"http://me:p%40ss@hooks.invalid:{receiver.port}/é?a=1#b", b"hello", {}, read_bytes=5)

    [hook] = receiver.received
    assert (reply, looked_up, proxy.connections) == ((200, b"zq-re"), ["hooks.invalid"], 0)
    assert (hook.path, hook.body, hook.headers["Host"]) == ("/%C3%A9?a=1", b"hello", f"hooks.invalid:{receiver.port}")
    assert hook.headers["Authorization"] == "Basic bWU6cEBzcw=="


def test_a_redirect_is_not_followed(receiver, allowed):
    receiver.status = 307
    assert client.post(receiver.url, b"", {}) == (307, b"")
    assert receiver.connections == 1


def test_a_dribbled_response_is_cut_off(receiver, allowed):
    def dribble(stream):
        stream.write(b"HTTP/1.1 200 OK\r\nX: ")
        while stream.write(b"x"):
            time.sleep(0.02)

    receiver.answer = dribble
    with pytest.raises(NotSent, match=r"no answer within 0\.2 s"):
        client.post(receiver.url, b"", {}, seconds=0.2)


def test_a_look_up_that_hangs_is_given_up(monkeypatch):
    over = threading.Event()
    monkeypatch.setattr(client, "look_up", lambda host: over.wait())
    with pytest.raises(NotSent, match="no answer"):
        client.post("http://hooks.invalid/", b"", {}, seconds=0.05)
    over.set()


def test_a_reply_that_is_not_http_is_not_quoted(receiver, allowed):
    receiver.answer = lambda stream: stream.write(b"zq-banner\r\n")
    with pytest.raises(NotSent, match=r"^The response broke off, or was not HTTP\.$"):
        client.post(receiver.url, b"", {})


def write_certificate(path, host):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string(f"CN={host}"), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    signed = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(signed.public_bytes(pem) + private)


def test_tls_is_checked_against_the_name_in_the_url(allowed, tmp_path, monkeypatch):
    write_certificate(pem := tmp_path / "own.pem", "hooks.invalid")
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    serving.load_cert_chain(pem)
    receiver = Receiver()
    receiver.socket = serving.wrap_socket(receiver.socket, server_side=True)
    with receiver:
        with pytest.raises(NotSent, match="certificate"):
            client.post(f"https://hooks.invalid:{receiver.port}/", b"", {})
        monkeypatch.setattr(client, "_tls", lambda: ssl.create_default_context(cafile=pem))
        with pytest.raises(NotSent, match="certificate"):
            client.post(f"https://other.invalid:{receiver.port}/", b"", {})
        assert client.post(f"https://hooks.invalid:{receiver.port}/", b"", {}).status == 200
    assert len(receiver.received) == 1
