"""Rotate a tenant's data key: add a version, pass over everything until nothing older is found, and later retire it.

Every step saves its place, so the work may be killed anywhere. Take steps as the sole runner of `JOB`.
"""

import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.utils import timezone

from playhead_server.db.locks import sole_runner
from playhead_server.db.scrubbing import scrub_journal
from playhead_server.lifecycle.rotation.columns import COLUMNS
from playhead_server.lifecycle.rotation.models import Rotation
from playhead_server.lifecycle.rotation.reencrypting import older_rows, reencrypt
from playhead_server.lifecycle.round_robin import round_robin
from playhead_server.tenancy import keyrings
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import Caller, record
from playhead_server.tenancy.models import DataKey, Tenant

JOB = "rotate"
MAX_VERSIONS = 50
# By then every process encrypts under the new version.
SETTLING = timedelta(seconds=keyrings.REFRESH_SECONDS + 1)
# What a stalled process encrypted earlier may still be committed. So older versions stay for far longer than any
# request or job lives, and go only when another pass then finds nothing under them.
GRACE = timedelta(days=1)
_AGAIN = timedelta(seconds=0.2)
_SLICE_SECONDS = 5


@dataclass
class _Place:
    column: str = COLUMNS[0].label
    after: str | None = None
    found: int = 0
    unreadable: int = 0


@transaction.atomic
def start_rotation(caller: Caller, tenant_id: UUID) -> Rotation:
    """It takes over from one that is not complete."""
    keyrings.lock_root_key()
    keys = DataKey.objects.filter(tenant_id=tenant_id)
    if keys.count() >= MAX_VERSIONS:
        raise ValidationError(
            f"This tenant already has {MAX_VERSIONS} versions of its key. Each goes a day after it was replaced."
        )
    version, now = keys.aggregate(newest=Max("version"))["newest"] + 1, timezone.now()
    keyrings.add_data_key(Tenant.objects.get(id=tenant_id), version)
    _unfinished(tenant_id).delete()
    record(caller, tenant_id, Action.KEY_ROTATED, tenant_id, version=version)
    return Rotation.objects.create(tenant_id=tenant_id, version=version, started_at=now, due_at=now + SETTLING)


def rotate_now(tenant_id: UUID) -> Rotation:
    """Finish the rotation that is under way, or else a new one."""
    if not _unfinished(tenant_id).exists():
        start_rotation(None, tenant_id)
    while _unfinished(tenant_id).exists():
        with sole_runner(JOB, wait=True):
            deadline = time.monotonic() + _SLICE_SECONDS
            for _ in _passes(_unfinished(tenant_id), timezone.now()):
                if time.monotonic() > deadline:
                    break
        time.sleep(_AGAIN.total_seconds())
    if (rotation := latest_rotation(tenant_id)) is None:
        raise ValidationError("The tenant is being deleted.")
    return rotation


def latest_rotation(tenant_id: UUID) -> Rotation | None:
    return Rotation.objects.filter(tenant_id=tenant_id).order_by("version").last()


def rotate_due(now: datetime) -> Iterator[None]:
    return _passes(Rotation.objects.all(), now)


def _unfinished(tenant_id: UUID) -> QuerySet[Rotation]:
    return Rotation.objects.filter(tenant_id=tenant_id, completed_at=None)


def _passes(rotations: QuerySet[Rotation], now: datetime) -> Iterator[None]:
    return round_robin(_pass(rotation, now) for rotation in rotations.filter(due_at__lte=now).order_by("due_at"))


def _pass(rotation: Rotation, now: datetime) -> Iterator[None]:
    saved, tenant_id = Rotation.objects.filter(id=rotation.id), rotation.tenant_id
    labels = [column.label for column in COLUMNS]
    # An upgrade may have dropped the column that it had reached.
    place = _Place(**rotation.place) if rotation.place.get("column") in labels else _Place()
    keyring = keyrings.fresh_keyring(tenant_id)
    for column in COLUMNS[labels.index(place.column) :]:
        if column.label != place.column:
            place = replace(place, column=column.label, after=None)
            if not saved.update(place=asdict(place)):
                return
            yield
        for pks in older_rows(column, tenant_id, rotation.version, place.after):
            outcome = reencrypt(keyring, column, pks)
            place.after = str(pks[-1])
            place.found += len(pks) - outcome.unreadable
            place.unreadable += outcome.unreadable
            if not saved.update(place=asdict(place), reencrypted=F("reencrypted") + outcome.reencrypted):
                return
            yield
    _conclude(rotation, place, max(now, timezone.now()))


def _conclude(rotation: Rotation, place: _Place, now: datetime) -> None:
    saved, ended = Rotation.objects.filter(id=rotation.id), {"place": {}, "unreadable": place.unreadable}
    if rotation.completed_at is None and place.found:
        saved.update(due_at=now + _AGAIN, **ended)
    elif rotation.completed_at is None or place.found or place.unreadable:
        # What does not open may yet be mended from a backup, and would then need its key.
        saved.update(completed_at=rotation.completed_at or now, due_at=now + GRACE, **ended)
        scrub_journal()
    else:
        older = {"tenant_id": rotation.tenant_id, "version__lt": rotation.version}
        with transaction.atomic():
            keyrings.lock_root_key()
            saved.update(due_at=None, **ended)
            Rotation.objects.filter(**older).delete()
            DataKey.objects.filter(**older).delete()
        scrub_journal()
