"""A move refuses what would lose or mix data, and can be interrupted."""

import sqlite3
from contextlib import closing

import psycopg
import pytest

from tests.kept.stores import every_store, unpack
from tests.support.databases import new_postgres_database, new_root_key
from tests.support.processes import clean_environment, kill, spawn, wait_for
from tests.support.stack import PLAYHEAD
from tests.support.upkeep import admin, refusal
from tests.support.warm import run_warm


@pytest.fixture
def data(tmp_path):
    data = unpack(every_store()[-1], tmp_path / "data")
    run_warm(["migrate"], clean_environment(PLAYHEAD_DATA_DIR=str(data)), tmp_path)
    return data


@pytest.fixture
def target(data, postgres, s3):
    places = {"PLAYHEAD_DATA_DIR": str(data), "PLAYHEAD_DATABASE_URL": new_postgres_database(postgres)}
    return clean_environment(**places, **s3.settings(s3.new_bucket()))


def change(data, statement):
    with closing(sqlite3.connect(data / "playhead.sqlite3")) as database, database:
        database.execute(statement)


def test_a_killed_move_is_run_again_and_a_finished_one_is_not_overwritten(data, target, tmp_path):
    change(data, "UPDATE sqlite_sequence SET seq = 5000 WHERE name = 'ingest_batch'")
    with psycopg.connect(target["PLAYHEAD_DATABASE_URL"]) as database:
        database.execute("LOCK TABLE tenancy_apitoken")
        moving = spawn([PLAYHEAD, "admin", "move"], tmp_path / "log", env=target)
        wait_for(lambda: database.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone(), "the rows' turn")
        kill(moving)

    assert "is moved" in admin(target, "move")
    assert "had already been moved" in admin(target, "move")
    with psycopg.connect(target["PLAYHEAD_DATABASE_URL"]) as database:
        # An erasure waits for the batches up to an id, which later ones must not take again.
        assert database.execute("SELECT nextval(pg_get_serial_sequence('ingest_batch', 'id'))").fetchone() == (5001,)
        database.execute("UPDATE tenancy_project SET name = 'Changed since'")
    assert "is not empty. Create a new one" in refusal(target, "move")


def test_refusals_leave_the_target_empty(data, target, s3):
    assert "needs the root key" in refusal(target | {"PLAYHEAD_ROOT_KEY": new_root_key()}, "move")
    s3.client.put_object(Bucket=(used := s3.new_bucket()), Key="segments/a/b/c", Body=b"another install's")
    assert f"s3://{used}/ is not empty" in refusal(target | s3.settings(used), "move")
    (data / "cold").rename(data / "unmounted")
    assert f"they are not in {data}/cold" in refusal(target, "move")
    (data / "unmounted").rename(data / "cold")
    assert s3.versions(target["PLAYHEAD_S3_BUCKET"]) == []

    change(data, "UPDATE tenancy_project SET name = printf('%200s', 'long')")
    assert "refuses a row of tenancy_project: value too long" in refusal(target, "move")
    with psycopg.connect(target["PLAYHEAD_DATABASE_URL"]) as database:
        assert database.execute("SELECT count(*) FROM audit_entry").fetchone() == (0,)
