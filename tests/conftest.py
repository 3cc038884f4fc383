import os
from functools import cache
from unittest import mock

import django
import pytest
from hypothesis import HealthCheck, settings

from playhead_server.config.memory import collect_seldom, tune_memory
from tests.support.databases import new_root_key
from tests.support.processes import clean_environment
from tests.support.programs import ROOT
from tests.support.s3 import CREDENTIALS, S3
from tests.support.scheduling import share_out
from tests.support.services import UnsyncedPostgres
from tests.support.stack import Stack

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

collect_seldom()
os.environ["PYTHONPATH"] = str(ROOT / "tests" / "support" / "startup")
Stack.starts_warm = True

# Lets tests import the server's modules. Those that need a database are given one by tests/store/conftest.py.
_in_process = clean_environment(
    DJANGO_SETTINGS_MODULE="playhead_server.config.settings",
    PLAYHEAD_DATA_DIR=os.devnull,
    PLAYHEAD_ROOT_KEY=new_root_key(),
)
with mock.patch.dict(os.environ, _in_process, clear=True):
    django.setup()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    share_out(items)


def pytest_collection_finish():
    """As a server does once it has started. Otherwise each full collection goes over every library that tests use."""
    tune_memory()


@pytest.fixture(scope="module")
def plain_python():
    """For tests of memory and of installs, whose processes must start as a user's do."""
    with mock.patch.dict(os.environ):
        del os.environ["PYTHONPATH"]
        yield


@pytest.fixture(scope="session")
def postgres():
    server = UnsyncedPostgres()
    yield server
    server.close()


@cache
def _seaweedfs():
    return S3()


@pytest.fixture(scope="module")
def s3():
    """Meanwhile, this process has its credentials and no others."""
    with mock.patch.dict(os.environ, clean_environment(**CREDENTIALS), clear=True):
        yield _seaweedfs().wait()


def _stop_seaweedfs():
    if _seaweedfs.cache_info().currsize:
        _seaweedfs().close()
        _seaweedfs.cache_clear()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item, nextitem):
    """SeaweedFS is slow to start and busy while idle, so it lasts just as long as the files that share it."""
    try:
        return (yield)
    finally:
        if nextitem is None or nextitem.get_closest_marker("xdist_group") != item.get_closest_marker("xdist_group"):
            _stop_seaweedfs()


def pytest_sessionfinish():
    _stop_seaweedfs()


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def backend(request):
    """A PostgreSQL server, or None for the embedded database."""
    return request.getfixturevalue("postgres") if request.param == "postgres" else None


@pytest.fixture(scope="module")
def server(backend, tmp_path_factory):
    """Running, and shared: a test takes a tenant of its own, and leaves the processes alone."""
    with Stack(tmp_path_factory.mktemp("server"), backend) as stack:
        yield stack.start()


@pytest.fixture
def stack(backend, tmp_path):
    """Not started, and the test's own."""
    with Stack(tmp_path, backend) as own:
        yield own


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing is skipped in CI. {report.longrepr[-1]}"
    return report
