"""TLS of Playhead's own, and behind a proxy."""

import http.client
import re
import ssl
import subprocess
import sys
from contextlib import closing

import grpc
import pytest

from playhead_server.config.root_keys import new_entry
from tests.support.certificates import issue
from tests.support.client import Answer
from tests.support.grpc_client import export_over_grpc
from tests.support.processes import clean_environment, wait_for
from tests.support.spans import agent, export_request
from tests.support.stack import Stack

PUBLIC = "https://playhead.example"
RECORD = """
import playhead
playhead.configure(service_name="private")
with playhead.conversation("over-tls"):
    playhead.trace_agent(lambda: "Hello")()
assert playhead.force_flush()
"""


class TlsStack(Stack):
    def __init__(self, home):
        super().__init__(home)
        self.url, self.authority = f"https://127.0.0.1:{self.port}", issue(home) / "ca.pem"
        self.env |= {
            "PLAYHEAD_TLS_CERT_FILE": "cert.pem",
            "PLAYHEAD_TLS_KEY_FILE": "key.pem",
            "PLAYHEAD_PUBLIC_URL": self.url,
        }

    def request(self, method, path, body=None, headers=None):
        context = ssl.create_default_context(cafile=self.authority)
        with closing(http.client.HTTPSConnection("127.0.0.1", self.port, timeout=60, context=context)) as connection:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())


@pytest.fixture(scope="module")
def secure(tmp_path_factory):
    with TlsStack(tmp_path_factory.mktemp("tls")) as stack:
        yield stack.start("--demo")


@pytest.fixture(scope="module")
def project(secure):
    return secure.project()


def test_both_ports_speak_tls_and_nothing_else(secure, project):
    project.send(agent(1, "http", trace=1))
    trusted = grpc.ssl_channel_credentials(secure.authority.read_bytes())
    export_over_grpc(secure, project.ingest_key, export_request([agent(1, "grpc", trace=2)]), credentials=trusted)
    project.settle()

    assert {one["external_id"] for one in project.conversations()} >= {"http", "grpc"}
    with pytest.raises((OSError, http.client.HTTPException)):
        Stack.request(secure, "GET", "/healthz")
    with pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
        export_over_grpc(secure, project.ingest_key, b"")


def test_the_sdk_and_the_command_line_trust_a_private_ca_when_told_to(secure, project):
    client = {
        "PLAYHEAD_URL": secure.url,
        "PLAYHEAD_API_KEY": project.ingest_key,
        "PLAYHEAD_API_TOKEN": project.api_token,
    }
    trusting = client | {"REQUESTS_CA_BUNDLE": str(secure.authority)}
    subprocess.run([sys.executable, "-c", RECORD], env=clean_environment(**trusting), check=True)
    project.settle()
    export = ["export", project.conversations(external_id="over-tls")[0]["id"], "--format", "text"]

    assert "Hello" in secure.run(*export, **trusting).stdout
    assert "set REQUESTS_CA_BUNDLE" in secure.run(*export, check=False, **client).stderr


def test_the_demo_arrives_and_its_link_logs_in_with_secure_cookies(secure):
    [path] = wait_for(lambda: re.findall(rf"{secure.url}(/login/link/\S+)", secure.log.read_text()), "the link")
    answer = secure.request("GET", path)
    cookies = answer.headers.get_all("Set-Cookie")
    logged_in = {"Cookie": "; ".join(cookie.split(";")[0] for cookie in cookies)}
    projects = secure.request("GET", "/api/v1/projects", headers=logged_in).json()["results"]
    [demo] = [one["id"] for one in projects if one["slug"] == "demo"]

    assert ["; Secure" in cookie for cookie in cookies] == [True, True]
    assert answer.headers["Strict-Transport-Security"] == "max-age=31536000"
    assert secure.request("GET", f"/api/v1/projects/{demo}/stats", headers=logged_in).json()["conversations"] > 0
    assert "Traceback" not in secure.log.read_text()


def test_behind_a_trusted_proxy_only_pages_that_came_by_http_are_redirected(tmp_path):
    with Stack(tmp_path, PLAYHEAD_PUBLIC_URL=PUBLIC, PLAYHEAD_TRUSTED_PROXY_COUNT="1") as stack:
        stack.start()
        plain = {"X-Forwarded-Proto": "http", "Host": "elsewhere.example"}
        redirected = stack.request("GET", "/login?next=1", headers=plain)
        assert (redirected.status, redirected.headers["Location"]) == (301, f"{PUBLIC}/login?next=1")
        for headers in ({"X-Forwarded-Proto": "https"}, {}):
            page = stack.request("GET", "/login", headers=headers)
            assert ("Location" in page.headers, "Strict-Transport-Security" in page.headers) == (False, True)
        programs = {"GET /healthz": 200, "GET /readyz": 200, "POST /v1/traces": 401, "GET /api/v1/projects": 401}
        plain["Content-Type"] = "application/x-protobuf"
        assert {call: stack.request(*call.split(), headers=plain).status for call in programs} == programs


def test_djangos_deployment_check_passes_and_no_proxy_is_trusted_unasked(tmp_path):
    production = clean_environment(
        DJANGO_SETTINGS_MODULE="playhead_server.config.settings",
        PLAYHEAD_DATABASE_URL=f"postgresql:///playhead?host={tmp_path}",
        PLAYHEAD_ROOT_KEY=new_entry(),
        PLAYHEAD_PUBLIC_URL=PUBLIC,
    )
    program = (
        "import django, django.core.management as m, django.test as t; django.setup();"
        "m.call_command('check', deploy=True, fail_level='WARNING');"
        "print(t.RequestFactory().get('/', headers={'X-Forwarded-Proto': 'https'}).scheme)"
    )
    done = subprocess.run([sys.executable, "-c", program], env=production, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["System check identified no issues (2 silenced).", "http"], done.stderr
