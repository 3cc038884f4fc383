"""What may not cross the gateway, in either direction."""

import json
from urllib.parse import quote

import anthropic
import openai
import pytest
from django.test import Client

from playhead_server.gateway.upstreams import parse_upstreams
from tests.gateway.rig import PROVIDER_KEY
from tests.support.scripted_model import Reply, ScriptedModel


@pytest.mark.parametrize("api", ["chat", "messages"])
def test_the_providers_key_goes_upstream_and_playheads_headers_do_not(caller, model, api):
    model.script("Hello.")
    passing = {"X-Api-Key": "second-key", "Api-Key": "third-key", "Anthropic-Beta": "new-thing"}
    private = {
        "Cookie": "playhead_session=abc",
        "X-Playhead-User": "customer-7",
        "traceparent": f"00-{'1' * 32}-{'2' * 16}-01",
        "baggage": "user.id=customer-7",
        "X-Forwarded-For": "127.0.0.2",
    }

    caller.ask(api, extra_headers=private | passing)

    [request] = model.requests
    assert PROVIDER_KEY in request.headers["Authorization"]
    assert {name: request.headers[name] for name in passing} == passing
    assert (request.headers["Content-Type"], f"http://{request.headers['Host']}") == ("application/json", model.url)
    assert [name for name in [*private, *caller.headers, "Operators-Own"] if name in request.headers] == []


def test_an_ingest_key_given_as_the_api_key_stays_here(caller, model):
    model.script("Hello.")

    caller.ask("chat", caller.client("chat", api_key=caller.project.ingest_key))

    assert caller.project.ingest_key not in str(model.requests[0].headers)


def test_the_providers_key_is_nowhere_in_the_recording_the_data_folder_or_the_log(caller, model, gateway):
    in_query = "zq8-query-key-0123456789"

    def echo(request):
        key = request.headers["Authorization"].removeprefix("Bearer ")
        message = f"Bad key {key} ({quote(key, safe='')}, {key[:8]}******{key[-4:]}) at {request.path}"
        return Reply(status=401, body=json.dumps({"error": {"message": message}}).replace("/", r"\/").encode())

    # A header that cannot be parsed makes urllib3 log the URL.
    model.script(echo, Reply("Cut", break_off=True, headers={"Not a name": "x"}))
    with pytest.raises(openai.AuthenticationError) as raised:
        caller.ask("chat", extra_query={"api-key": in_query})
    for upstream in ("openai", "absent"):
        with pytest.raises(openai.APIError):
            caller.ask("chat", caller.client("chat", upstream), extra_query={"api-key": in_query})

    assert PROVIDER_KEY in raised.value.body["message"]
    recording = json.dumps(caller.project.details(caller.conversation(events=3))).encode()
    assert b"Bad key [redacted]" in recording
    files = [path.read_bytes() for path in [gateway.log, *gateway.data.rglob("*")] if path.is_file()]
    for secret in (PROVIDER_KEY[:6], PROVIDER_KEY[-14:], in_query, caller.project.ingest_key):
        assert not any(secret.encode() in content for content in [recording, *files])


@pytest.mark.parametrize("api", ["chat", "messages"])
def test_a_call_needs_an_ingest_key(caller, model, api):
    for key, reason in [("", "Send an ingest key"), ("phk_guess", "unknown"), (caller.project.api_token, "API token")]:
        with pytest.raises((openai.AuthenticationError, anthropic.AuthenticationError), match=reason):
            caller.ask(api, extra_headers={"X-Playhead-Key": key})

    assert model.requests == []


def test_a_revoked_key_stops_at_once(caller, model):
    made = caller.project.call("POST", f"/projects/{caller.project.id}/keys", {"name": "brief"}).json()
    caller.headers["X-Playhead-Key"] = made["key"]
    model.script(Reply())
    assert caller.request("GET", "openai/models").status == 200

    caller.project.call("DELETE", f"/keys/{made['id']}")

    assert caller.request("GET", "openai/models").status == 401


@pytest.mark.parametrize(("key", "length", "status"), [("phk_guess", 1000, 401), (None, 32 * 2**20 + 1, 413)])
def test_a_refusal_does_not_wait_for_the_body(caller, key, length, status):
    connection = caller.connect()
    headers = {"X-Playhead-Key": key or caller.project.ingest_key, "Content-Length": str(length)}

    connection.request("POST", "/gateway/openai/chat/completions", headers=headers)

    assert connection.getresponse().status == status


def test_an_unlisted_upstream_is_refused_with_the_listed_names(caller):
    answer = caller.request("GET", "elsewhere/models")

    assert answer.status == 404
    assert "openai, anthropic, absent" in answer.json()["error"]["message"]


@pytest.mark.parametrize("path", ["..", "../x", "a/../../x", "%2e%2e/x", "..%2fx", "%252e%252e/x", "..%5cx", "..;/x"])
def test_a_path_cannot_leave_the_base_url(caller, model, path):
    assert caller.request("GET", f"openai/{path}").status == 400
    assert model.requests == []


def test_characters_that_end_a_path_stay_within_it(caller, model):
    model.script(Reply())

    caller.request("GET", "openai//a%3Fb%23c%20d")

    assert model.requests[0].path == "/v1/a%3Fb%23c%20d"


def test_neither_the_gateway_nor_the_client_follows_a_redirect(caller, model):
    with ScriptedModel("Followed.") as elsewhere:
        model.script(Reply(status=307, body=b"", headers={"Location": f"{elsewhere.url}/v1/chat/completions"}))

        with pytest.raises(openai.APIStatusError) as raised:
            caller.ask("chat")

    assert (raised.value.status_code, elsewhere.requests) == (307, [])
    assert caller.recorded()["status"] == "error"


@pytest.mark.parametrize(
    ("sent", "served"),
    [
        ("text/html", "text/plain"),
        ("text/javascript", "text/plain"),
        ("image/svg+xml", "application/octet-stream"),
        ("application/json, text/html", "application/octet-stream"),
        ("application/json; a=b, text/html", "application/json"),
        ("audio/mpeg", "audio/mpeg"),
    ],
)
def test_a_response_cannot_act_on_playheads_origin(caller, model, sent, served):
    unwanted = {"Set-Cookie": "playhead_session=x", "Access-Control-Allow-Origin": "*", "Clear-Site-Data": '"*"'}
    model.script(Reply(body=b"<p>Hello</p>", headers=unwanted | {"Content-Type": sent, "X-Request-Id": "req-1"}))

    answer = caller.request("GET", "openai/files/1/content")

    assert (answer.body, answer.headers["X-Request-Id"]) == (b"<p>Hello</p>", "req-1")
    assert (answer.headers["Content-Type"], answer.headers["X-Content-Type-Options"]) == (served, "nosniff")
    assert [name for name in unwanted if name in answer.headers] == []


@pytest.mark.parametrize(
    "listed",
    [
        "http://127.0.0.1/zq-secret",
        "Local=http://127.0.0.1",
        "local=",
        "local=127.0.0.1:8000",
        "local=ftp://127.0.0.1",
        "local=http://127.0.0.1:port",
        "local=http://user:zq-secret@127.0.0.1",
        "local=http://127.0.0.1/v1?key=zq-secret",
        "local=http://127.0.0.1,local=http://127.0.0.1",
    ],
)
def test_a_bad_list_of_upstreams_is_refused_without_quoting_it(listed):
    with pytest.raises(ValueError, match=r"must|twice") as raised:
        parse_upstreams(listed)

    assert "zq-secret" not in str(raised.value)


def test_no_upstream_is_listed_by_default():
    answer = Client().get("/gateway/openai/models")

    assert answer.status_code == 404
    assert "PLAYHEAD_GATEWAY_UPSTREAMS" in answer.json()["error"]["message"]
