"""A migration that meets a long query does not hold recording up behind it."""

from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import psycopg
import pytest
from django.db import connection
from django.db.migrations import AddField, Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.models import IntegerField

from playhead_server.config import migrating
from playhead_server.config.environment import SetupError
from playhead_server.db.locks import migration_lock
from tests.support.processes import wait_for
from tests.support.spans import agent


@pytest.fixture(scope="module")
def backend(postgres):
    return postgres


@pytest.fixture
def long_query():
    """It has read the inbox, to which the next release adds a column."""
    migration = Migration("9999_later", "ingest")
    migration.operations = [AddField("batch", "later", IntegerField(null=True))]
    state = MigrationExecutor(connection).loader.project_state()

    def apply(*_, **__):
        MigrationExecutor(connection).apply_migration(state.clone(), migration)

    with (
        mock.patch.multiple(migrating, call_command=apply, WAIT_SECONDS=0.1, PAUSE_SECONDS=0.05),
        psycopg.connect(connection.connection.info.dsn, password=connection.connection.info.password) as reader,
    ):
        reader.execute("SELECT count(*) FROM ingest_batch")
        yield reader


def migrate():
    with migration_lock():
        migrating.migrate_patiently()


def test_it_gives_up_in_the_end_and_says_what_is_in_the_way(long_query):
    with mock.patch.object(migrating, "PATIENCE_SECONDS", 0), pytest.raises(SetupError) as refusal:
        migrate()

    assert f"process {long_query.info.backend_pid}," in str(refusal.value)
    assert "run `playhead migrate` again" in str(refusal.value)


def test_spans_are_acknowledged_while_it_waits_and_it_finishes_afterwards(project, long_query, caplog):
    with ThreadPoolExecutor(1) as pool:
        migrated = pool.submit(migrate)
        try:
            wait_for(lambda: "Trying again" in caplog.text, "the migration to step aside")
            project.send(agent(1, "talk"))
            assert not migrated.done()
        finally:
            long_query.rollback()
        migrated.result()

    assert long_query.execute("SELECT later FROM ingest_batch").fetchall() == [(None,)]
