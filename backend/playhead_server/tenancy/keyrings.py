"""The key hierarchy: the root key wraps, for each tenant, a versioned data key and a hash key.

A process may know several root keys. The database says which one is in use, and nothing is wrapped under another.
"""

import hmac
import time
from functools import lru_cache
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, transaction

from playhead_server.api.problems import Unavailable
from playhead_server.crypto import envelope
from playhead_server.crypto.envelope import Key, Unreadable
from playhead_server.crypto.keyring import Keyring, blob_context
from playhead_server.crypto.root import fingerprint
from playhead_server.tenancy.models import DataKey, Installation, Tenant

_CHECK_CONTEXT = b"root key check"
_SIGNING_CONTEXT = b"receipt key"
REFRESH_SECONDS = 5  # how long a process may go on writing under a data key that has been replaced


class RootKeyMissing(Unavailable, OperationalError):
    """Counts as an outage of the database: senders are asked to try again, and no span is quarantined for it."""

    def __init__(self, key_id: int) -> None:
        super().__init__(f"This process needs the root key {fingerprint(key_id)}, which it has not been given.")


def root_key_fits() -> bool:
    """The first call on a new database ties it to the first root key that is listed."""
    if settings.ROOT_KEYS is None:
        raise ImproperlyConfigured("The process was not started through config.startup, which finds the root key.")
    check = envelope.encrypt(settings.ROOT_KEYS.listed[0], b"", _CHECK_CONTEXT)
    installation, _ = Installation.objects.get_or_create(id=1, defaults={"root_key_check": check})
    try:
        _unwrap(installation.root_key_check, _CHECK_CONTEXT)
    except (RootKeyMissing, Unreadable):
        return False
    # Made now, so that every backup has it.
    receipt_secret()
    return True


def root_key_id() -> int:
    return envelope.key_id(bytes(Installation.objects.get(id=1).root_key_check))


def root_key() -> Key:
    return _find_root_key(root_key_id())


def lock_root_key() -> Key:
    """The one in use. Until the transaction ends it stays so, and nobody else adds or removes a key."""
    return _find_root_key(envelope.key_id(bytes(Installation.objects.select_for_update().get(id=1).root_key_check)))


@transaction.atomic
def replace_root_key(new: Key) -> bool:
    """Wrap every key under this one, all or nothing. Returns whether any was under another."""
    lock_root_key()
    changed = False

    def rewrap(wrapped: bytes | memoryview | None, context: bytes, whose: str) -> bytes:
        nonlocal changed
        blob = bytes(wrapped or b"")
        try:
            secret = _unwrap(blob, context)
        except (RootKeyMissing, Unreadable) as error:
            raise Unreadable(f"A key of {whose} does not open. {error}") from None
        changed |= envelope.key_id(blob) != new.id
        return envelope.encrypt(new, secret, context)

    installation = Installation.objects.get(id=1)
    installation.root_key_check = rewrap(installation.root_key_check, _CHECK_CONTEXT, "the install")
    installation.wrapped_signing_key = rewrap(installation.wrapped_signing_key, _SIGNING_CONTEXT, "the install")
    tenants, keys = list(Tenant.objects.all()), list(DataKey.objects.select_related("tenant"))
    for tenant in tenants:
        tenant.wrapped_hash_key = rewrap(tenant.wrapped_hash_key, _hash_context(tenant.id), f"the tenant {tenant.slug}")
    for key in keys:
        key.wrapped = rewrap(key.wrapped, _data_context(key.tenant_id, key.version), f"the tenant {key.tenant.slug}")
    if changed:
        installation.save(update_fields=["root_key_check", "wrapped_signing_key"])
        Tenant.objects.bulk_update(tenants, ["wrapped_hash_key"], batch_size=200)
        DataKey.objects.bulk_update(keys, ["wrapped"], batch_size=200)
    return changed


def receipt_secret() -> bytes:
    """The install's own, for receipts. It outlives any tenant's keys."""
    if (installation := Installation.objects.filter(id=1, wrapped_signing_key__isnull=False).first()) is None:
        with transaction.atomic():
            wrapped = _new_wrapped_key(_SIGNING_CONTEXT)
            Installation.objects.filter(id=1, wrapped_signing_key=None).update(wrapped_signing_key=wrapped)
        installation = Installation.objects.get(id=1)
    return _unwrap(installation.wrapped_signing_key or b"", _SIGNING_CONTEXT)


def install_key(purpose: str) -> Key:
    """For what belongs to no tenant. It stays the same when the root key is replaced."""
    return Key(0, hmac.digest(receipt_secret(), b"playhead install key\0" + purpose.encode(), "sha256"))


def new_wrapped_hash_key(tenant_id: UUID) -> bytes:
    """Store it in the same transaction."""
    return _new_wrapped_key(_hash_context(tenant_id))


@transaction.atomic
def add_data_key(tenant: Tenant, version: int) -> None:
    DataKey.objects.create(tenant=tenant, version=version, wrapped=_new_wrapped_key(_data_context(tenant.id, version)))


def keyring_of(tenant_id: UUID) -> Keyring:
    return _keyring(tenant_id, int(time.monotonic() // REFRESH_SECONDS))


@lru_cache(maxsize=1024)
def _keyring(tenant_id: UUID, period: int) -> Keyring:
    return fresh_keyring(tenant_id)


def fresh_keyring(tenant_id: UUID) -> Keyring:
    rows = list(DataKey.objects.filter(tenant_id=tenant_id).select_related("tenant").order_by("version"))
    keys = {row.version: _unwrap_data_key(row) for row in rows}

    def find_data_key(version: int) -> Key:
        if version not in keys:
            if (row := DataKey.objects.filter(tenant_id=tenant_id, version=version).first()) is None:
                raise Unreadable(f"The stored data needs version {version} of the tenant's key, which is missing.")
            keys[version] = _unwrap_data_key(row)
        return keys[version]

    hash_key = _unwrap(rows[-1].tenant.wrapped_hash_key, _hash_context(tenant_id))
    return Keyring(tenant_id, hash_key, keys[rows[-1].version], find_data_key)


def _new_wrapped_key(context: bytes) -> bytes:
    return envelope.encrypt(lock_root_key(), envelope.new_secret(), context)


def _unwrap_data_key(row: DataKey) -> Key:
    return Key(row.version, _unwrap(row.wrapped, _data_context(row.tenant_id, row.version)))


def _unwrap(wrapped: bytes | memoryview, context: bytes) -> bytes:
    blob = bytes(wrapped)
    return envelope.decrypt(_find_root_key(envelope.key_id(blob)), blob, context)


def _find_root_key(key_id: int) -> Key:
    key: Key | None = settings.ROOT_KEYS.find(key_id) if settings.ROOT_KEYS else None
    if key is None:
        raise RootKeyMissing(key_id)
    return key


def _hash_context(tenant_id: UUID) -> bytes:
    return blob_context(tenant_id, "hash key", tenant_id)


def _data_context(tenant_id: UUID, version: int) -> bytes:
    return blob_context(tenant_id, f"data key {version}", tenant_id)
