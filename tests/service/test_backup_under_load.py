"""A backup of a busy install restores into a working one."""

import itertools
import json
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.support.client import Project
from tests.support.erasing import ask, names, state, turn
from tests.support.processes import clean_environment, wait_for
from tests.support.stack import Stack
from tests.support.upkeep import admin, refusal


def test_all_that_was_acknowledged_is_restored_and_nothing_that_was_erased(backend, tmp_path, postgres, s3):
    def install(name):
        (tmp_path / name).mkdir()
        return Stack(tmp_path / name, backend, **s3.settings(s3.new_bucket()) if backend else {})

    with install("old") as old, install("new") as new:
        # Then `serve` runs the jobs, on PostgreSQL too.
        old.env |= {"PLAYHEAD_SEAL_AFTER_SECONDS": "0", "PLAYHEAD_REDIS_URL": ""}
        project = old.project()
        old.serve()
        acknowledged = _back_up_under_load(old, project, tmp_path / "backup")
        erasure = ask(project, user_id="later")
        receipt = wait_for(lambda: state(project, erasure)["receipt"], "the erasure")
        if not backend:
            elsewhere = old.env | {"PLAYHEAD_DATABASE_URL": postgres.new_database()}
            assert f"Playhead is running on {old.data}" in refusal(elsewhere, "move")
        old.kill()

        if backend:
            new.env |= {"PLAYHEAD_ROOT_KEY": old.env["PLAYHEAD_ROOT_KEY"], "PLAYHEAD_REDIS_URL": ""}
        else:
            new.env = clean_environment(PLAYHEAD_DATA_DIR=str(new.home / "restored"))
            new.env["PLAYHEAD_ROOT_KEY_FILE"] = str(old.data / "root.key")
        old_store = f"s3://{old.env['PLAYHEAD_S3_BUCKET']}" if backend else old.data
        said = admin(new.env, "restore", tmp_path / "backup", "--erasures-from", old_store)
        assert "cannot be known" not in said
        assert "cold segments" in said
        new.serve()
        restored = Project(new.request, vars(project) | {"project": project.id}, project.tenant_slug, project.email)
        restored.send(*turn(10**6, "afterwards", "ann", "More."))
        restored.settle()

        counts = {one["external_id"]: one["event_count"] for one in restored.conversations()}
        assert {name: counts.get(name) for name in acknowledged} == dict.fromkeys(acknowledged, 2)
        assert {"afterwards", "erased later", "erased meanwhile"}.intersection(names(restored)) == {"afterwards"}
        assert state(restored, erasure)["receipt"] == receipt


def _back_up_under_load(stack, project, folder):
    """Returns the conversations that were acknowledged before it began."""
    made = stack.admin("bootstrap", "--tenant", project.tenant_slug, "--project", "brief", "--email", project.email)
    brief = Project(stack.request, json.loads(made), project.tenant_slug, project.email)
    project.change(cold_after_seconds=0)
    brief.change(cold_after_seconds=0)
    project.send(*turn(1, "erased later", "later", "Hers."), *turn(2, "erased meanwhile", "meanwhile", "His."))
    acknowledged, done, rounds = [], threading.Event(), threading.Semaphore(0)

    def send():
        for number in itertools.takewhile(lambda _: not done.wait(0.2), itertools.count(10)):
            project.send(*turn(number, f"talk {number}", "ann", "Words."))
            acknowledged.append(f"talk {number}")
            brief.send(*turn(number, f"talk {number // 5}", "bob", "Soon expired."))

    def maintain():
        while not done.is_set():
            stack.admin("maintain")
            rounds.release()

    with ThreadPoolExecutor() as pool:
        try:
            load = [pool.submit(send), pool.submit(maintain)]
            wait_for(lambda: rounds.acquire(blocking=False) and acknowledged, "cold segments")
            before = list(acknowledged)
            backup = pool.submit(stack.run, "admin", "backup", str(folder))
            wait_for(lambda: folder.exists() or backup.done(), "the backup to begin", pause=0.05)
            brief.change(retention_seconds=0)
            ask(project, user_id="meanwhile")
            backup.result()
            assert json.loads(stack.admin("verify", "--json"))["problems"] == []
        finally:
            done.set()
    for part in load:
        part.result()
    return before
