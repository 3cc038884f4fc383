"""Receipts, signed with Ed25519. The signature covers every other field, as JSON with sorted keys and no spaces."""

import base64
import json
from collections.abc import Mapping
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

MAX_RECEIPT_BYTES = 16 * 1024 * 1024


class NotGenuine(Exception):
    """The message says why."""


def public_key(secret: bytes) -> str:
    return base64.b64encode(Ed25519PrivateKey.from_private_bytes(secret).public_key().public_bytes_raw()).decode()


def sign(fields: Mapping[str, Any], secret: bytes) -> str:
    signed = {**fields, "public_key": public_key(secret)}
    signature = Ed25519PrivateKey.from_private_bytes(secret).sign(_canonical(signed))
    return json.dumps(signed | {"signature": base64.b64encode(signature).decode()}, indent=2) + "\n"


def verify(document: bytes, trusted_key: str) -> dict[str, Any]:
    """The key that a receipt carries proves nothing by itself: anyone can sign with a key of their own."""
    try:
        key = Ed25519PublicKey.from_public_bytes(base64.b64decode(trusted_key.strip(), validate=True))
    except ValueError:
        raise NotGenuine("The public key must be 32 bytes in base64, as `playhead admin receipt-key` prints.") from None
    receipt = _parsed(document)
    if base64.b64encode(key.public_bytes_raw()).decode() != receipt["public_key"]:
        raise NotGenuine("The receipt names another install's key.")
    try:
        signature = base64.b64decode(receipt["signature"], validate=True)
        key.verify(signature, _canonical({name: value for name, value in receipt.items() if name != "signature"}))
    except (InvalidSignature, ValueError, TypeError):
        raise NotGenuine("The signature does not match: the receipt was changed after it was issued.") from None
    return receipt


def _parsed(document: bytes) -> dict[str, Any]:
    if len(document) > MAX_RECEIPT_BYTES:
        raise NotGenuine(f"This is not a receipt: it is over {MAX_RECEIPT_BYTES // 2**20} MiB.")
    try:
        found = json.loads(document, object_pairs_hook=_without_doubles)
    except (ValueError, RecursionError):
        raise NotGenuine("This is not a receipt: it is not JSON.") from None
    # The whole answer of GET /erasures/{id} will do too.
    receipt = found.get("receipt", found) if isinstance(found, dict) and "signature" not in found else found
    if not (isinstance(receipt, dict) and receipt.keys() >= {"signature", "public_key"}):
        raise NotGenuine("This is not a receipt: it has no signature.")
    return receipt


def _without_doubles(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader would believe the first of two fields with one name, and the signature would cover the last."""
    if len(fields := dict(pairs)) < len(pairs):
        raise NotGenuine("The receipt has a field twice: it was changed after it was issued.")
    return fields


def _canonical(fields: Mapping[str, Any]) -> bytes:
    return json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()
