import base64
from uuid import uuid4

import pytest

from playhead_server.crypto import envelope
from playhead_server.crypto.envelope import Key, Unreadable
from playhead_server.crypto.keyring import Keyring
from playhead_server.crypto.root import parse_root_key

KEY = Key(7, bytes(range(32)))


def test_a_blob_begins_with_its_format_and_key_and_never_repeats():
    one, other = (envelope.encrypt(KEY, b"words", b"here") for _ in range(2))

    assert one[:5] == b"\x01\x00\x00\x00\x07"
    assert one[33:] != other[33:]
    assert envelope.decrypt(KEY, one, b"here") == b"words"


def test_any_changed_or_missing_byte_is_noticed():
    blob = envelope.encrypt(KEY, b"words", b"here")
    for at in range(len(blob)):
        for damaged in (blob[:at] + bytes([blob[at] ^ 1]) + blob[at + 1 :], blob[:at]):
            with pytest.raises(Unreadable):
                envelope.decrypt(KEY, damaged, b"here")


def test_a_blob_opens_only_for_its_tenant_purpose_and_id():
    ours, theirs = (Keyring(uuid4(), bytes(32), KEY, {7: KEY}.__getitem__) for _ in range(2))
    blob = ours.encrypt(b"words", "title", blob_id := uuid4())

    assert ours.decrypt(blob, "title", blob_id) == b"words"
    for keyring, purpose, claimed in [(theirs, "title", blob_id), (ours, "chunk", blob_id), (ours, "title", uuid4())]:
        with pytest.raises(Unreadable):
            keyring.decrypt(blob, purpose, claimed)


@pytest.mark.parametrize("write", [base64.b64encode, base64.urlsafe_b64encode, base64.encodebytes])
def test_a_root_key_is_read_however_it_was_printed(write):
    assert parse_root_key(write(b"\xfb" * 32).decode()).secret == b"\xfb" * 32


@pytest.mark.parametrize("text", ["", "ab" * 32, base64.b64encode(bytes(31)).decode(), "é" * 43], ids=range(4))
def test_anything_else_is_no_root_key(text):
    with pytest.raises(ValueError, match="32 bytes"):
        parse_root_key(text)
