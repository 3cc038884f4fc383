"""The pages for whoever runs the server."""

import json
import os
from unittest import mock

import pytest

from playhead_server.config.environment import read_environment
from tests.manual.reader import follows
from tests.support.stack import PASSWORD


@pytest.fixture
def operator(reader, site):
    """The reader, in a terminal with the server's settings."""
    reader.env |= {name: value for name, value in site.env.items() if name.startswith("PLAYHEAD_")}
    return reader


def settings_of(reader):
    with mock.patch.dict(os.environ, reader.env, clear=True):
        return read_environment()


@follows("docs/settings.md")
def test_the_doctor_finds_the_settings_valid(operator):
    assert "They are valid" in operator.shell()


@follows("docs/deployment/operating.md")
def test_the_settings_for_monitoring_are_valid(operator):
    assert "They are valid" in operator.shell()
    assert settings_of(operator).log_options.is_json


@follows("docs/deployment/tls.md")
def test_the_settings_for_tls_are_read(reader):
    reader.shell()

    assert settings_of(reader).tls.chain.name == "fullchain.pem"


@follows("docs/deployment/quotas.md")
def test_an_operator_is_added(operator, site):
    operator.env["PASSWORD"] = PASSWORD
    operator.shell()

    assert site.query("select is_operator from tenancy_user where email = 'you@example.com'") == [(1,)]


@follows("docs/deployment/backups.md")
def test_a_backup_is_made_and_restored(operator, site):
    operator.shell()
    (operator.folder / "old-data-folder").symlink_to(site.data)
    new_install = {"PLAYHEAD_DATA_DIR": operator.folder / "new", "PLAYHEAD_ROOT_KEY_FILE": site.data / "root.key"}
    operator.env |= {name: str(path) for name, path in new_install.items()}

    assert "Restored" in operator.shell()


@follows("docs/security/README.md")
def test_bootstrap_gives_a_token_for_the_projects_of_make_run(operator, site):
    token = json.loads(operator.shell())["api_token"]
    projects = site.request("GET", "/api/v1/projects", headers={"Authorization": f"Bearer {token}"}).json()["results"]

    assert sorted(project["name"] for project in projects) == ["Demo", "My agent"]


@follows("docs/security/sign-on.md")
def test_the_settings_for_sign_on_are_read_and_a_second_step_is_reset(operator, acme):
    without_sign_on = dict(operator.env)
    operator.shell()
    assert {given.group for given in settings_of(operator).oidc.group_roles} == {"platform", "vendors"}

    operator.env = without_sign_on
    assert f"off for {acme.email}" in operator.shell()


@follows("docs/security/encryption.md")
def test_both_keys_are_rotated_and_recordings_still_open(operator, site, project, ticket):
    old_key = (site.data / "root.key").read_text()
    operator.shell()
    operator.shell()

    assert (site.data / "root.key").read_text() != old_key
    assert "Where is my order?" in json.dumps(project.details(ticket))
