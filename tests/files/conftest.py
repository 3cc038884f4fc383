import json

import pytest
from click.testing import CliRunner

from playhead import Client
from playhead._cli import main
from tests.support.client import Project
from tests.support.stack import Stack


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("server")) as stack:
        yield stack.start()


@pytest.fixture(scope="module")
def project(embedded):
    """Shared: tests keep apart by using traces and conversations of their own."""
    return embedded.project()


@pytest.fixture
def playhead(tmp_path, monkeypatch):
    """Runs a command in the test's folder. The address is required, so that the default is never tried."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, url, key=None, token=None, stdin=None):
        settings = {"PLAYHEAD_URL": url, "PLAYHEAD_API_KEY": key, "PLAYHEAD_API_TOKEN": token}
        return CliRunner().invoke(main, arguments, input=stdin, env=settings, catch_exceptions=False)

    return run


@pytest.fixture(scope="module")
def neighbour(embedded, project):
    """Another project of the same tenant."""
    arguments = ["--tenant", project.tenant_slug, "--project", "other", "--email", project.email]
    made = json.loads(embedded.admin("bootstrap", *arguments))
    return Project(embedded.request, made, project.tenant_slug, project.email)


@pytest.fixture(scope="module")
def client(embedded, project):
    with Client(embedded.url, project.api_token) as own:
        yield own
