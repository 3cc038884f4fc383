"""What an annotation keeps encrypted, and the keyed hashes by which it is found."""

import unicodedata
from typing import Any
from uuid import UUID

import msgspec

from playhead_server.conversations.annotations.models import Annotation, AnnotationKind
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk

FEEDBACK = "feedback"
_PURPOSE = "annotation"


class Body(msgspec.Struct, frozen=True, omit_defaults=True):
    origin_id: str
    """The same in every project that holds a copy. The row's id derives from it, so a project holds only one."""
    author: str | None = None
    name: str | None = None
    label: str | None = None
    text: str | None = None
    """A note's text, or a score's comment."""


def annotation_id(keyring: Keyring, project_id: UUID, origin_id: str) -> UUID:
    return keyring.derive_id(_PURPOSE, project_id.bytes + origin_id.encode())


def name_hash(keyring: Keyring, project_id: UUID, kind: AnnotationKind, name: str) -> UUID:
    """People type tags, so their case and spacing make no difference. Programs name scores."""
    if kind is AnnotationKind.TAG:
        name = unicodedata.normalize("NFC", " ".join(name.split()).casefold())
    return keyring.derive_id(f"{kind} name", project_id.bytes + name.strip().encode())


def new_annotation(keyring: Keyring, project_id: UUID, kind: AnnotationKind, body: Body, **columns: Any) -> Annotation:
    key = annotation_id(keyring, project_id, body.origin_id)
    return bulk.make(
        Annotation,
        id=key,
        project_id=project_id,
        kind=kind.value,
        name_hash=None if body.name is None else name_hash(keyring, project_id, kind, body.name),
        encrypted_body=encrypt_body(keyring, key, body),
        **columns,
    )


def encrypt_body(keyring: Keyring, key: UUID, body: Body) -> bytes:
    return keyring.encrypt(msgspec.json.encode(body), _PURPOSE, key)


def body_of(keyring: Keyring, row: Annotation) -> Body:
    return msgspec.json.decode(keyring.decrypt(row.encrypted_body, _PURPOSE, row.id), type=Body)
