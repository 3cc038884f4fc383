"""The service inside the test's own process, on each database, with its jobs run by hand."""

import uuid
from contextlib import ExitStack
from datetime import timedelta

import environ
import pytest
from django.conf import settings
from django.db import connections
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from django.test import Client, override_settings
from django.utils import timezone

from playhead_server.config.health import readiness
from playhead_server.gateway.upstreams import parse_upstreams
from playhead_server.ingest.indexer import index_round
from playhead_server.lifecycle.sealing import seal_due
from playhead_server.lifecycle.tiering.moving import tier_due
from playhead_server.outbound.addresses import parse_networks
from playhead_server.tenancy import provisioning
from playhead_server.tenancy.keyrings import root_key_fits
from tests.store.watching import Watch, clear_alerts
from tests.support.alerts import Receiver
from tests.support.client import Answer, Project
from tests.support.databases import new_postgres_database, new_sqlite_database
from tests.support.scripted_model import ScriptedModel


@receiver(connection_created)
def _wait_for_no_disk(connection, **_):
    """Only a power cut would tell the difference. Real processes, as in tests/service, still wait."""
    if connection.vendor == "sqlite":
        connection.connection.execute("PRAGMA synchronous=OFF")


@pytest.fixture(scope="module", autouse=True)
def database(backend, tmp_path_factory):
    """One for each module, since jobs go over every project that a database has."""
    if backend is None:
        file = new_sqlite_database(tmp_path_factory.mktemp("db") / "test.sqlite3")
        chosen = {"ENGINE": "playhead_server.db.sqlite", "NAME": str(file)}
    else:
        chosen = environ.Env.db_url_config(new_postgres_database(backend)) | {"OPTIONS": {"server_side_binding": True}}
    connections.close_all()
    del connections["default"]
    connections.settings.update(connections.configure_settings({"default": chosen | {"CONN_MAX_AGE": None}}))
    assert root_key_fits()
    readiness._askers.clear()  # their threads are connected to the last module's database
    hashers = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    cold = tmp_path_factory.mktemp("cold")
    # As the first look for tombstones does when a server starts.
    (cold / "segments").mkdir()
    with override_settings(PASSWORD_HASHERS=hashers, COLD_STORE=cold):
        yield
    connections.close_all()


class LocalProject(Project):
    def settle(self):
        while index_round():
            pass

    def record(self, *spans, **origin):
        self.send(*spans, **origin)
        self.settle()

    def seal(self):
        list(seal_due(timezone.now() + timedelta(seconds=settings.SEAL_AFTER_SECONDS)))

    def tier(self):
        """All that it has recorded goes cold."""
        self.seal()
        self.change(cold_after_seconds=0)
        list(tier_due(timezone.now()))


_client = Client(enforce_csrf_checks=True)


def _request(method, path, body=None, headers=None):
    _client.cookies.clear()
    headers = dict(headers or {})
    content_type = headers.pop("Content-Type", "")
    response = _client.generic(method, path, body or b"", content_type, headers=headers)
    return Answer(response.status_code, response.headers, response.getvalue())


@pytest.fixture(scope="module")
def new_project(database):
    def make(tenant=None, slug="main"):
        tenant = tenant or f"tenant-{uuid.uuid4().hex[:8]}"
        email = f"owner@{tenant}.example"
        return LocalProject(_request, provisioning.bootstrap(tenant, slug, email, None), tenant, email)

    return make


@pytest.fixture
def project(new_project):
    return new_project()


@pytest.fixture
def settings_override():
    with ExitStack() as overrides:
        yield lambda **values: overrides.enter_context(override_settings(**values))


@pytest.fixture(scope="module")
def provider():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def model(provider, settings_override):
    provider.replies.clear()
    provider.requests.clear()
    settings_override(GATEWAY_UPSTREAMS=parse_upstreams(f"openai={provider.url}/v1,anthropic={provider.url}"))
    return provider


@pytest.fixture
def watch(project, settings_override):
    """The jobs work for every tenant, so no test's rules may be left for another's."""
    clear_alerts()
    settings_override(OUTBOUND_ALLOWED_NETWORKS=parse_networks("127.0.0.1"))
    with Receiver() as receiver:
        yield Watch(project, receiver)
    clear_alerts()
