"""Replacing the root key: interrupted, raced, and met by a process that lacks the new one."""

import base64
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest import mock
from uuid import uuid4

import pytest
from django.conf import settings
from django.db import connection, transaction
from django.test import override_settings

from playhead_server.config import root_rotation
from playhead_server.config.environment import SetupError
from playhead_server.config.root_keys import RootKeys, new_entry
from playhead_server.config.root_rotation import rotate_root_key
from playhead_server.crypto.root import parse_root_key
from playhead_server.db import presence
from playhead_server.ingest.indexer import index_round
from playhead_server.tenancy import keyrings, provisioning
from playhead_server.tenancy.models import DataKey
from tests.support.backends import only_postgres, only_sqlite
from tests.support.erasing import names
from tests.support.processes import wait_for
from tests.support.spans import agent, export_request
from tests.support.team import audit

ORIGINAL = settings.ROOT_KEYS.listed[0]
NEW, OLD = new_entry(), base64.b64encode(ORIGINAL.secret).decode()


class Killed(BaseException):
    pass


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "root.key").write_text(OLD)
    return SimpleNamespace(data_dir=tmp_path, root_key_file=tmp_path / "root.key", is_embedded=True)


@pytest.fixture(autouse=True)
def given(folder):
    """Sets what this process has, as a restart would. Afterwards the shared database is under its own key again."""

    def give(source):
        settings.ROOT_KEYS = RootKeys("the setting", source)
        keyrings._keyring.cache_clear()

    with override_settings():
        yield give
        give(" ".join({OLD, NEW, *folder.root_key_file.read_text().split()[:1]}))
        keyrings.replace_root_key(ORIGINAL)


@pytest.mark.parametrize("step", ["_write", "record", "scrub_journal"])
@only_sqlite
def test_killed_after_any_step_the_folder_still_opens_and_the_next_run_finishes(project, folder, given, step):
    project.record(agent(1, "kept"))
    given(folder.root_key_file)
    lasting, real = keyrings.install_key("anything"), getattr(root_rotation, step)

    def then_die(*arguments, **details):
        real(*arguments, **details)
        raise Killed

    with mock.patch.object(root_rotation, step, then_die), pytest.raises(Killed):
        rotate_root_key(folder)
    given(folder.root_key_file)
    new = folder.root_key_file.read_text().split()[0]
    assert (keyrings.root_key_fits(), names(project)) == (True, ["kept"])

    rotate_root_key(folder)
    given(folder.root_key_file)
    [retired] = folder.data_dir.glob("retired-*.key")
    assert (folder.root_key_file.read_text().split(), retired.read_text().split()) == ([new], [OLD])
    assert {path.stat().st_mode & 0o077 for path in folder.data_dir.glob("*.key")} == {0}
    assert (keyrings.root_key_fits(), names(project), keyrings.install_key("anything")) == (True, ["kept"], lasting)
    assert len(audit(project, action="tenant.root_key_rotated")) == 1


@only_sqlite
def test_a_process_with_both_keys_wraps_under_the_one_in_use(folder, given, new_project):
    given(f"{NEW},{OLD}")
    before = new_project()
    given(OLD)
    before.record(agent(1, "before"))
    with pytest.raises(SetupError, match="has no other to move to"):
        rotate_root_key(folder)

    given(f"{NEW},{OLD}")
    rotate_root_key(folder)
    given(f"{OLD},{NEW}")
    after = new_project()
    given(NEW)
    after.record(agent(1, "after"))
    assert (names(before), names(after)) == (["before"], ["after"])


@only_sqlite
def test_a_process_without_the_new_key_asks_for_another_try_and_harms_nothing(project, folder, given):
    project.send(agent(1, "waiting"))
    given(f"{NEW},{OLD}")
    rotate_root_key(folder)
    given(OLD)

    assert project.export(export_request([agent(1, trace=2)])).status == 503
    for answer in (project.request("GET", "/readyz"), project.call("GET", f"/projects/{project.id}/conversations")):
        assert (answer.status, "needs the root key" in answer.json()["detail"]) == (503, True)
    with pytest.raises(keyrings.RootKeyMissing):
        index_round()
    given(NEW)
    project.settle()
    assert names(project) == ["waiting"]


@only_sqlite
def test_it_refuses_while_a_process_lacks_the_new_key(folder, given):
    label = settings.ROOT_KEYS.label
    presence.stay_present(label)
    given(f"{NEW},{OLD}")
    try:
        with pytest.raises(SetupError, match="a running process has not been given"):
            rotate_root_key(folder)
    finally:
        presence._own_lock(label).release()
    assert keyrings.root_key() == ORIGINAL
    assert "Everything is under" in rotate_root_key(folder)


@only_sqlite
def test_a_damaged_key_stops_it_with_nothing_changed(project, folder, given):
    keys = DataKey.objects.filter(tenant_id=project.tenant)
    wrapped = bytes(keys.get().wrapped)
    keys.update(wrapped=wrapped[:-1])
    given(f"{NEW},{OLD}")
    try:
        with pytest.raises(SetupError, match=f"Nothing was changed. A key of the tenant {project.tenant_slug} "):
            rotate_root_key(folder)
    finally:
        keys.update(wrapped=wrapped)
    assert keyrings.root_key() == ORIGINAL


@only_postgres
def test_a_tenant_that_is_being_made_is_waited_for(given):
    given(f"{NEW},{OLD}")
    is_made = threading.Event()

    def someone_waits():
        with connection.cursor() as cursor:
            return cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone()

    def make():
        try:
            with transaction.atomic():
                tenant = provisioning.ensure_tenant(uuid4().hex)
                is_made.set()
                wait_for(someone_waits, "the rotation to wait")
            return tenant
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        making = pool.submit(make)
        assert is_made.wait(60)
        keyrings.replace_root_key(parse_root_key(NEW))
    given(NEW)
    assert keyrings.keyring_of(making.result().id).current.id == 1
