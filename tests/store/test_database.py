import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from uuid import UUID

from django.core.management import call_command
from django.db import connection

from playhead_server.db.locks import project_lock
from playhead_server.tenancy.keyrings import add_data_key, keyring_of
from playhead_server.tenancy.models import Project, Tenant
from tests.support.backends import only_sqlite
from tests.support.processes import wait_for
from tests.support.programs import ROOT
from tests.support.spans import agent


def test_the_migrations_match_the_models(capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes" in capsys.readouterr().out


def test_the_web_apps_copy_of_the_schema_is_current(project):
    committed = json.loads((ROOT / "frontend/src/api/openapi.json").read_text())
    assert project.get("/openapi.json") == committed, "run `make api-client`"


@only_sqlite
def test_the_embedded_database_waits_for_the_disk_at_each_commit():
    full = 2
    with closing(connection.get_new_connection(connection.get_connection_params())) as untouched:
        assert untouched.execute("PRAGMA synchronous").fetchone() == (full,)


def test_a_writer_that_never_pauses_does_not_starve_another(project):
    finished, turns = threading.Event(), []

    def hog():
        try:
            while not finished.is_set():
                with project_lock(UUID(project.id)):
                    turns.append("hog")
                    time.sleep(0.01)
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        hogging = pool.submit(hog)
        wait_for(lambda: turns, "the other writer")
        for number in range(10):
            with project_lock(UUID(project.id)):
                turns.append("polite")
            Project.objects.filter(id=project.id).update(name=str(number))
        finished.set()
        hogging.result()

    since_first = turns[turns.index("polite") :]
    assert since_first.count("hog") < 100


def test_data_under_an_older_key_still_opens_and_is_still_found(project):
    project.record(agent(1, "c", "ann", question="Before"))
    project.seal()
    add_data_key(Tenant.objects.get(id=project.tenant), version=2)
    wait_for(lambda: keyring_of(UUID(project.tenant)).current.id == 2, "the new key")
    project.record(agent(1, "c", "ann", question="After", trace=2, at=5000))
    project.seal()

    [conversation] = project.conversations(user_id="ann")
    assert [event["input"][0]["parts"][0]["content"] for event in project.details(conversation)] == ["Before", "After"]
