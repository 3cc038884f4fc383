import os
import re
from unittest import mock

import pytest

from playhead_server.config.environment import SetupError, read_environment

ENOUGH = {
    "DATA_DIR": os.devnull,
    "PUBLIC_URL": "https://playhead.example",
    "OIDC_ISSUER": "https://id.example/realms/acme/",
    "OIDC_CLIENT_ID": "playhead",
    "OIDC_CLIENT_SECRET": "zq-secret",
}
NO_PROVIDER = {"OIDC_ISSUER": "", "OIDC_CLIENT_ID": "", "OIDC_CLIENT_SECRET": ""}


def read(**settings):
    with mock.patch.dict(os.environ, {f"PLAYHEAD_{k}": v for k, v in (ENOUGH | settings).items()}, clear=True):
        return read_environment()


def test_the_settings_are_read():
    roles = '{"cn=a,dc=b": ["acme:admin", "beta/main:viewer"]}'
    found = read(OIDC_GROUP_ROLES=roles, OIDC_SCOPES="email groups", OIDC_GROUPS_CLAIM="roles", PASSWORD_LOGIN="off")
    assert [tuple(vars(one).values()) for one in found.oidc.group_roles] == [
        ("cn=a,dc=b", "acme", None, "admin"),
        ("cn=a,dc=b", "beta", "main", "viewer"),
    ]
    assert (found.oidc.scopes, found.oidc.groups_claim) == (("openid", "email", "groups"), "roles")
    assert not found.password_login
    assert "zq-secret" not in repr(found)


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"OIDC_ISSUER": "http://id.example"}, "must be an https://"),
        ({"OIDC_ISSUER": "https://id.example/.well-known/openid-configuration"}, "without /.well-known"),
        ({"OIDC_ISSUER": ""}, "With PLAYHEAD_OIDC_CLIENT_ID, set PLAYHEAD_OIDC_ISSUER"),
        ({"OIDC_CLIENT_SECRET": ""}, "set PLAYHEAD_OIDC_CLIENT_SECRET"),
        ({"PUBLIC_URL": ""}, "set PLAYHEAD_PUBLIC_URL"),
        ({"PUBLIC_URL": "https://playhead.example/?next=home"}, "PLAYHEAD_PUBLIC_URL must look like"),
        ({"PUBLIC_URL": "https://playhead.example/#home"}, "PLAYHEAD_PUBLIC_URL must look like"),
        ({"OIDC_NAME": "n" * 31}, "at most 30"),
        ({"OIDC_GROUP_ROLES": "a=acme:admin"}, "must be a JSON object"),
        ({"OIDC_GROUP_ROLES": '{"a": 1}'}, "Write tenant:role"),
        ({"OIDC_GROUP_ROLES": '{"a": "acme:boss"}'}, "The role must be one of"),
        ({"OIDC_GROUP_ROLES": '{"a": "acme/main:owner"}'}, "Only a whole tenant has owners"),
        ({"PASSWORD_LOGIN": "no"}, "on or off"),
        ({"PASSWORD_LOGIN": "off", **NO_PROVIDER}, "nobody could log in"),
    ],
)
def test_a_mistake_is_named(settings, complaint):
    with pytest.raises(SetupError, match=re.escape(complaint)):
        read(**settings)
