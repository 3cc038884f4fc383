"""Ids derive from what was sent, so they are the same whatever the order of arrival."""

import re
from functools import partial
from uuid import UUID

from playhead_server.crypto.keyring import Keyring

BRANCH_PREFIX = "branch-"
"""Of the external ids that the service gives to branches."""
_EVENT_ID = re.compile(r"[0-9a-f]{48}")

span_number = partial(int.from_bytes, signed=True)


def trace_key(keyring: Keyring, project_id: UUID, trace_id: bytes) -> UUID:
    return keyring.derive_id("trace", project_id.bytes + trace_id)


def conversation_key(keyring: Keyring, project_id: UUID, external_id: str) -> UUID:
    return keyring.derive_id("conversation", project_id.bytes + external_id.encode())


def branch_key(keyring: Keyring, project_id: UUID, external_id: str) -> UUID:
    """Never a recorded conversation's, so that no choice of name mixes the two."""
    return keyring.derive_id("branch", project_id.bytes + external_id.encode())


def keys_of_external_id(keyring: Keyring, project_id: UUID, external_id: str) -> tuple[UUID, UUID]:
    return conversation_key(keyring, project_id, external_id), branch_key(keyring, project_id, external_id)


def end_user_key(keyring: Keyring, external_id: str) -> UUID:
    """The same in all of a tenant's projects."""
    return keyring.derive_id("end user", external_id.encode())


def span_bytes(number: int) -> bytes:
    return number.to_bytes(8, signed=True)


def event_id(trace_id: bytes | memoryview, span: int) -> str:
    return trace_id.hex() + span_bytes(span).hex()


def split_event_id(text: str) -> tuple[bytes, int] | None:
    if not _EVENT_ID.fullmatch(text):
        return None
    return bytes.fromhex(text[:32]), span_number(bytes.fromhex(text[32:]))
