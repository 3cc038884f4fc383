"""Rotation beside real processes."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from playhead_server.config.root_keys import new_entry
from playhead_server.crypto.root import fingerprint, parse_root_key
from tests.support.backends import only_postgres, only_sqlite
from tests.support.erasing import ask, exported, names, state, turn
from tests.support.kms import Kms
from tests.support.processes import wait_for
from tests.support.remains import values_in
from tests.support.searching import search
from tests.support.stack import PASSWORD
from tests.support.team import audit

ROTATE = ("admin", "rotate-root-key")


@contextmanager
def sending(project):
    """Gives the names of the conversations that were acknowledged. Every one must be."""
    sent, stop = [], threading.Event()

    def send():
        for number in itertools.count(100):
            project.send(*turn(number, f"live-{number}", "cy", "meanwhile"))
            sent.append(f"live-{number}")
            if stop.wait(0.1):
                return

    with ThreadPoolExecutor() as pool:
        sender = pool.submit(send)
        try:
            yield sent
        finally:
            stop.set()
        sender.result()


def logged_in(stack, project):
    """Gives a test of whether that session still stands."""
    first = stack.request("GET", "/api/v1/session")
    headers = {"Cookie": first.headers["Set-Cookie"].split(";")[0], "X-CSRFToken": first.json()["csrf_token"]}
    body = f'{{"email": "{project.email}", "password": "{PASSWORD}"}}'
    answer = stack.request("POST", "/api/v1/session", body, headers | {"Content-Type": "application/json"})
    cookies = {"Cookie": "; ".join(cookie.split(";")[0] for cookie in answer.headers.get_all("Set-Cookie"))}
    return lambda: stack.request("GET", "/api/v1/projects", headers=cookies).status == 200


@pytest.fixture
def kms():
    with Kms() as server:
        yield server


@only_sqlite
def test_one_command_replaces_an_embedded_key_under_a_running_server(stack):
    project = stack.project()
    old = (stack.data / "root.key").read_text()
    stack.start()
    old_session = logged_in(stack, project)
    assert old_session()

    with sending(project) as sent:
        assert "retired-" in stack.run(*ROTATE).stdout
        wait_for(lambda: not old_session(), "the old session to end")
    project.settle()
    assert (names(project), logged_in(stack, project)()) == (sorted(sent), True)
    assert old not in (stack.data / "root.key").read_text()
    # Not even in SQLite's log, where the old key would still open them.
    check = b"\1" + parse_root_key(old).id.to_bytes(4)
    assert not any(check in file.read_bytes() for file in stack.data.glob("playhead.sqlite3*"))


@only_postgres
def test_rotation_under_ingest_leaves_every_tier_readable_and_the_old_root_key_can_be_thrown_away(stack, kms):
    """The new key is under KMS, and is added to the file of a running server and worker."""
    key_file, old = stack.home / "keys", stack.env.pop("PLAYHEAD_ROOT_KEY")
    key_file.write_text(old)
    stack.env |= kms.env | {"PLAYHEAD_ROOT_KEY_FILE": str(key_file)}
    project = stack.project()
    stack.spawn("worker", "--concurrency=1")
    stack.serve()
    project.change(cold_after_seconds=0)
    project.send(*turn(1, "cold", "ann", "first"), *turn(9, "erased", "eve", "gone"))
    erasure = ask(project, user_id="eve")
    stack.admin("maintain", PLAYHEAD_SEAL_AFTER_SECONDS="0")
    project.change(cold_after_seconds=None)
    project.send(*turn(2, "warm", "ann", "second"))
    stack.admin("maintain", PLAYHEAD_SEAL_AFTER_SECONDS="0")
    project.send(*turn(3, "hot", "ann", "third"))
    project.settle()

    def anns():
        return {one["tier"]: (one, exported(project, one)) for one in project.conversations(user_id="ann")}

    before, old_session = anns(), logged_in(stack, project)
    assert (before.keys(), old_session()) == ({"hot", "warm", "cold"}, True)

    with sending(project) as sent, ThreadPoolExecutor() as pool:
        tenants = pool.submit(stack.run, "admin", "rotate-keys", "--tenant", project.tenant_slug)
        mine_alone = {"PLAYHEAD_ROOT_KEY": f"{new_entry()},{old}", "PLAYHEAD_ROOT_KEY_FILE": ""}
        assert "a running process has not been given" in stack.run(*ROTATE, check=False, **mine_alone).stderr
        key_file.write_text(f"{kms.new_root_key()}\n{old}\n")
        assert f"backups made until now: {fingerprint(parse_root_key(old).id)}" in stack.run(*ROTATE).stdout
        assert "now uses version 2" in tenants.result().stdout
    project.settle()
    wait_for(lambda: not old_session(), "the old session to end")
    new_session = logged_in(stack, project)
    assert anns() == before

    stack.kill()
    key_file.write_text(key_file.read_text().split()[0])
    del stack.env["PLAYHEAD_REDIS_URL"]
    stack.serve()
    project.send(*turn(9, "erased", "eve", "gone"))
    project.settle()
    assert (anns(), new_session()) == (before, True)
    assert names(project) == sorted(["cold", "warm", "hot", *sent])
    assert [search(project, q=word)[0]["tier"] for word in ("first", "second", "third")] == ["cold", "warm", "hot"]
    assert (project.stats()["quarantined"], state(project, erasure)["status"]) == (0, "complete")
    assert len(audit(project, action="tenant.root_key_rotated")) == 1
    old_headers = (b"\1" + parse_root_key(old).id.to_bytes(4), b"\1" + (1).to_bytes(4))
    assert [value for value in values_in(stack) if value.startswith(old_headers) and len(value) >= 49] == []
