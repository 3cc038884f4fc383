"""What a backup makes of objects that go while it is taken, and what a restore refuses."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from django.conf import settings
from django.db import connections

from playhead_server.config.jobs import maintain
from playhead_server.db.locks import sole_runner
from playhead_server.lifecycle.erasure import progress
from playhead_server.storage.models import Segment
from playhead_server.storage.objects.base import StoreTrouble
from playhead_server.upkeep.backups import taking
from playhead_server.upkeep.backups.manifest import object_keys, open_backup
from playhead_server.upkeep.backups.taking import take_backup
from playhead_server.upkeep.errors import Refused
from tests.support.backends import only_sqlite
from tests.support.databases import new_postgres_database, new_root_key
from tests.support.erasing import ask, turn
from tests.support.processes import clean_environment
from tests.support.upkeep import admin, files_in, refusal


@pytest.fixture
def target(backend, tmp_path):
    own = {"PLAYHEAD_DATA_DIR": str(tmp_path / "restored"), "PLAYHEAD_ROOT_KEY": settings.ROOT_KEYS.entries()[0]}
    return clean_environment(**own, **{"PLAYHEAD_DATABASE_URL": new_postgres_database(backend)} if backend else {})


@pytest.fixture
def backup(project, tmp_path):
    project.record(*turn(1, "anns", "ann", "hers"), *turn(2, "bobs", "bob", "his"))
    project.tier()
    take_backup(tmp_path / "backup")
    return tmp_path / "backup"


def elsewhere(work):
    """As another process would, on a connection of its own."""
    with ThreadPoolExecutor(1) as pool:
        try:
            return pool.submit(work).result()
        finally:
            pool.submit(connections.close_all)


def cold_keys():
    return set(Segment.objects.filter(is_cold=True).values_list("object_key", flat=True))


def test_objects_that_come_and_go_around_the_snapshot(project, target, tmp_path):
    project.record(*(span for n, name in enumerate(("early", "late", "kept"), 1) for span in turn(n, name, name, "Hi")))
    project.tier()
    copy_cold, drop_unneeded, needed = taking._copy_cold, taking._drop_unneeded, set()

    def replace(user, trace):
        project.record(*turn(trace, f"after {user}", "new", "Hi"))
        project.tier()
        ask(project, user_id=user)
        # The backup's snapshot is a long reader, for which an erasure's last step would wait.
        with mock.patch.object(progress, "scrub_journal"):
            maintain()
        return cold_keys()

    def could_delete():
        with sole_runner("objects") as alone:
            return alone

    def around_copying(objects):
        if needed:
            assert not elsewhere(could_delete)
        copied = copy_cold(objects)
        needed.update(needed or elsewhere(lambda: replace("early", 4)))
        return copied

    def after_the_snapshot(objects):
        assert needed - elsewhere(lambda: replace("late", 5))
        drop_unneeded(objects)

    with mock.patch.multiple(taking, _copy_cold=around_copying, _drop_unneeded=after_the_snapshot):
        assert take_backup(tmp_path / "backup").missing == 0

    assert set(object_keys(tmp_path / "backup", "segments/")) == needed
    said = admin(target, "restore", tmp_path / "backup", "--erasures-unknown")
    assert "cannot be known, and what they removed is back" in said
    assert "carried out again: 1." in said
    assert f"cold segments {len(needed) - 1}," in said
    assert "is not empty" in refusal(target, "restore", tmp_path / "backup", "--same-store")


@only_sqlite
def test_a_backup_that_is_partial_damaged_or_newer_is_refused(backup, tmp_path):
    def refused(name, change):
        copy = shutil.copytree(backup, tmp_path / f"copy-{len(list(tmp_path.iterdir()))}")
        (copy / name).unlink() if change is None else (copy / name).write_bytes(change((copy / name).read_bytes()))
        with pytest.raises(Refused) as raised:
            open_backup(copy)
        return str(raised.value)

    an_object = f"objects/{next(object_keys(backup, 'segments/'))}"
    assert "never finished" in refused("manifest.json", None)
    assert "manifest.json cannot be read" in refused("manifest.json", lambda text: text[:-9])
    assert "has been changed" in refused("manifest.json", lambda text: text.replace(b'"sqlite"', b'"postgresql"'))
    assert "newer release" in refused("manifest.json", lambda _: json.dumps({"format": 2}).encode())
    assert "SHA256SUMS is not as" in refused("SHA256SUMS", lambda text: text.splitlines(keepends=True)[0])
    assert "playhead.sqlite3 is not as" in refused("playhead.sqlite3", lambda content: content[:-4096])
    assert f"{an_object} is missing" in refused(an_object, None)

    newer = taking.applied_migrations() | {("storage", "9999_later")}
    with mock.patch.multiple(taking, applied_migrations=lambda: newer, refuse_newer=mock.DEFAULT):
        take_backup(tmp_path / "newer")
    with pytest.raises(Refused, match=r"newer release of Playhead, which has the migration storage\.9999_later"):
        open_backup(tmp_path / "newer")


@only_sqlite
def test_a_refused_restore_writes_nothing_and_the_old_store_can_be_used_again(project, backup, target, tmp_path):
    ask(project, user_id="ann")
    maintain()
    wrong_key = target | {"PLAYHEAD_ROOT_KEY": new_root_key()}
    assert "needs the root key" in refusal(wrong_key, "restore", backup, "--erasures-unknown")
    assert "must not be undone" in refusal(target, "restore", backup)
    assert "is not the object store" in refusal(target, "restore", backup, "--erasures-from", tmp_path / "typo")
    assert files_in(tmp_path / "restored") == {}

    cold = shutil.copytree(settings.COLD_STORE, tmp_path / "restored" / "cold")
    before = files_in(cold)
    assert f"{cold} is not empty" in refusal(target, "restore", backup, "--erasures-unknown")
    assert files_in(cold) == before
    assert "carried out again: 1." in admin(target, "restore", backup, "--same-store")
    assert {name for name in files_in(cold) if name.startswith("segments/")} == cold_keys()


@only_sqlite
def test_a_later_backup_knows_of_the_erasures_up_to_its_own_time(project, backup, target, tmp_path):
    ask(project, user_id="ann")
    maintain()
    later = take_backup(tmp_path / "later").manifest

    said = admin(target, "restore", backup, "--erasures-from", tmp_path / "later")

    assert "carried out again: 1." in said
    assert f"after {later.taken_at:%Y-%m-%d %H:%M:%S} UTC cannot be known" in said


@only_sqlite
def test_a_backup_owns_up_to_lost_objects_and_never_passes_for_whole_without_the_store(backup, tmp_path):
    assert not any(settings.ROOT_KEYS.listed[0].secret in content for content in files_in(backup).values())
    with pytest.raises(Refused, match="is not empty"):
        take_backup(backup)
    open_backup(backup)

    lost = (settings.COLD_STORE / min(cold_keys())).rename(tmp_path / "lost")
    assert take_backup(tmp_path / "lacking").missing == 1
    lost.rename(settings.COLD_STORE / min(cold_keys()))

    with mock.patch.object(taking.required_store(), "get", side_effect=StoreTrouble), pytest.raises(StoreTrouble):
        take_backup(tmp_path / "failed")
    assert list((tmp_path / "failed").iterdir()) == []
