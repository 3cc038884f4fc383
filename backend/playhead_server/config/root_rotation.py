"""Replace the root key, and follow its replacement in a running server."""

import logging
import time
from pathlib import Path
from typing import NoReturn

from django.conf import settings
from django.db import Error, close_old_connections, transaction
from filelock import FileLock

from playhead_server.config import kms
from playhead_server.config.environment import Environment, SetupError
from playhead_server.config.root_keys import RootKeys, new_entry
from playhead_server.crypto.envelope import Key, Unreadable
from playhead_server.crypto.root import fingerprint, signing_secret
from playhead_server.db import presence
from playhead_server.db.durable import write_durably
from playhead_server.db.scrubbing import scrub_journal
from playhead_server.tenancy import keyrings
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record
from playhead_server.tenancy.models import Tenant

logger = logging.getLogger(__name__)
_WATCH_SECONDS = 1
_SCRUB_ATTEMPTS = 10


def own_root_keys() -> RootKeys:
    if settings.ROOT_KEYS is None:
        raise SetupError("The process was not started through config.startup, which finds the root key.")
    return settings.ROOT_KEYS


def rotate_root_key(environment: Environment) -> str:
    """Move to the first key that is listed. Returns what the operator should know."""
    keys = own_root_keys()
    if keys.file != environment.root_key_file or not environment.is_embedded:
        new, *old = _listed(keys)
        _move_to(keys, new)
        return f"{_outcome(new, old)}\nTake what is no longer needed out of {keys.name}, and restart when convenient."
    # From the first write to the last, the file holds both keys. So it opens the database wherever this is killed.
    with FileLock(environment.data_dir / "setup.lock", mode=0o600):
        entries = keys.entries()
        if len(entries) == 1 and not entries[0].startswith(kms.PREFIX):
            entries.insert(0, new_entry())
            _write(keys.file, entries)
        new, *old = _listed(keys)
        _move_to(keys, new)
        # This may be the only copy of what opens the backups, so throwing it away is left to the operator.
        retired = environment.data_dir / f"retired-{fingerprint(old[0].id)}.key"
        _write(retired, entries[1:])
        _write(keys.file, entries[:1])
    return f"{_outcome(new, old)}\nKeep a copy of the new {keys.name}. Move {retired} to those backups, or delete it."


def sign_with_root_key() -> None:
    """Sessions end with the root key, so that whoever has an old one can forge nothing."""
    settings.SECRET_KEY = signing_secret(keyrings.root_key())


def watch_root_key() -> NoReturn:
    """Also lets a rotation see that this process is running, however idle it is."""
    keys, was_missing = own_root_keys(), False
    while True:
        try:
            close_old_connections()
            presence.stay_present(keys.label)
            sign_with_root_key()
            was_missing = False
        except keyrings.RootKeyMissing as error:
            if not was_missing:
                logger.error("%s Add it to %s.", error, keys.name)
            was_missing = True
        except (Error, OSError):
            pass  # requests and jobs report an outage
        time.sleep(_WATCH_SECONDS)


def _listed(keys: RootKeys) -> list[Key]:
    try:
        listed = keys.read()
    except ValueError as error:
        raise SetupError(str(error)) from None
    if len(listed) == 1:
        raise SetupError(
            f"The database needs no root key but {fingerprint(listed[0].id)}, and {keys.name} has no other to move to. "
            "Make one with `playhead admin new-root-key`, and put it first there, for every process."
        )
    return listed


def _move_to(keys: RootKeys, new: Key) -> None:
    if lacking := [one for one in presence.present() if not keys.is_within_reach(new, one.label)]:
        places = ", ".join(sorted({one.address or "this machine" for one in lacking}))
        raise SetupError(
            f"Nothing was changed: a running process has not been given the root key {fingerprint(new.id)} "
            f"(at {places}). Restart it with both keys, then run this again."
        )
    try:
        with transaction.atomic():
            if keyrings.replace_root_key(new):
                for tenant_id in Tenant.objects.values_list("id", flat=True):
                    record(None, tenant_id, Action.ROOT_KEY_ROTATED, tenant_id, fingerprint=fingerprint(new.id))
    except Unreadable as error:
        raise SetupError(f"Nothing was changed. {error}") from None
    if not any(scrub_journal() for _ in range(_SCRUB_ATTEMPTS)):
        logger.warning("SQLite is busy, so its log keeps what the old root key wrapped until that is overwritten.")


def _write(file: Path, entries: list[str]) -> None:
    try:
        # Through a link, which may lead to another disk, rather than over it.
        write_durably(file.resolve(), "".join(f"{entry}\n" for entry in entries).encode())
    except OSError as error:
        raise SetupError(f"{file} cannot be written: {error.strerror}. Mend that, and run this again.") from None


def _outcome(new: Key, old: list[Key]) -> str:
    return (
        f"Everything is under the root key {fingerprint(new.id)}. "
        f"No longer needed, except by backups made until now: {', '.join(fingerprint(key.id) for key in old)}."
    )
