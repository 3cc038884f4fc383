"""The gateway when it is full, when an upstream is silent, and when the database fails."""

import sqlite3
import threading
from contextlib import closing, contextmanager

import openai
import pytest

from playhead_server.ingest.models import Batch
from playhead_server.tenancy.models import IngestKey
from playhead_server.web.threads import confine_requests
from tests.gateway.rig import SLOTS, Caller, words
from tests.support.processes import wait_for
from tests.support.scripted_model import Reply
from tests.support.spans import agent
from tests.support.stack import Stack


def hold_every_slot(caller, model, until):
    def held():
        connection, response = caller.open_stream()
        return response.status == 200 and (connection, response)

    model.script(*[Reply("One two", wait_for=until)] * SLOTS)
    # A slot is freed a moment after its call ends.
    return [wait_for(held, "a slot", seconds=20) for _ in range(SLOTS)]


def test_ingest_answers_while_every_slot_is_held(caller, model):
    release = threading.Event()
    streams = hold_every_slot(caller, model, release)

    refused = caller.request("GET", "openai/models")
    caller.project.send(agent(1, "beside-a-full-gateway"))

    assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
    assert refused.json()["error"]["code"] == "gateway_busy"
    assert caller.conversation(external_id="beside-a-full-gateway")["event_count"] == 1
    release.set()
    assert all(response.read().endswith(b"data: [DONE]\n\n") for _, response in streams)
    assert caller.conversation(events=SLOTS)["error_count"] == 0


def test_clients_that_hang_up_free_their_slots_though_the_upstream_is_silent(caller, model):
    for connection, _ in hold_every_slot(caller, model, threading.Event()):
        connection.close()
    release = threading.Event()

    streams = hold_every_slot(caller, model, release)

    release.set()
    assert all(response.read().endswith(b"data: [DONE]\n\n") for _, response in streams)
    assert caller.conversation(events=2 * SLOTS)["error_count"] == SLOTS


def test_refusals_free_their_slots(caller):
    for _ in range(SLOTS + 1):
        assert caller.request("GET", "absent/models").status == 502
        assert caller.request("GET", "openai/models", headers={"X-Playhead-Key": "phk_guess"}).status == 401


def test_other_routes_stay_on_their_own_threads():
    used = {"/v1/traces": set(), "/gateway/openai/models": set()}
    application = confine_requests(lambda environ, _: used[environ["PATH_INFO"]].add(threading.current_thread()), 2)
    requests = [threading.Thread(target=application, args=({"PATH_INFO": path}, None)) for path in [*used] * 8]

    for request in requests:
        request.start()
    for request in requests:
        request.join()

    assert len(used["/v1/traces"]) in (1, 2)
    assert len(used["/gateway/openai/models"]) == 8


def test_a_silent_upstream_times_out(model, tmp_path):
    settings = {"PLAYHEAD_GATEWAY_UPSTREAMS": f"openai={model.url}/v1", "PLAYHEAD_GATEWAY_TIMEOUT_SECONDS": "2"}
    model.script(*[Reply("One two", wait_for=threading.Event())] * 2)
    with Stack(tmp_path, **settings) as stack, Caller(stack.start(), stack.project()) as caller:
        stream = words(caller.ask("chat", stream=True))
        assert next(stream) == "One"

        with pytest.raises(openai.APIStatusError, match="sent nothing for 2 s") as raised:
            caller.ask("chat")
        with pytest.raises(openai.APIConnectionError):
            next(stream)

        assert raised.value.status_code == 504
        events = caller.project.details(caller.conversation(events=2))
        assert [event["attributes"]["error.type"] for event in events] == ["upstream_timeout"] * 2


@contextmanager
def altered(stack, change, undo):
    with closing(sqlite3.connect(stack.data / "playhead.sqlite3", timeout=30, isolation_level=None)) as database:
        database.execute(change)
        try:
            yield
        finally:
            database.execute(undo)


def refusal_codes(project):
    refusals = wait_for(lambda: project.get(f"/projects/{project.id}/ingest")["refusals"], "the ingest page")
    return [refusal["code"] for refusal in refusals]


def test_a_failure_to_record_does_not_break_the_call(caller, model, gateway):
    refuse = f"CREATE TRIGGER refuse BEFORE INSERT ON {Batch._meta.db_table} BEGIN SELECT RAISE(ABORT, 'no'); END"
    model.script("Still here.")

    with altered(gateway, refuse, "DROP TRIGGER refuse"):
        assert "".join(words(caller.ask("chat", stream=True))) == "Still here."
        assert refusal_codes(caller.project) == ["not_stored"]


def test_a_full_backlog_does_not_break_the_call(model, tmp_path):
    settings = {"PLAYHEAD_GATEWAY_UPSTREAMS": f"openai={model.url}/v1", "PLAYHEAD_MAX_BACKLOG_BYTES": "0"}
    model.script("Still here.")
    with Stack(tmp_path, **settings) as stack, Caller(stack.start(), stack.project()) as caller:
        assert caller.ask("chat").choices[0].message.content == "Still here."
        assert refusal_codes(caller.project) == ["backlog"]


def test_calls_go_on_while_the_database_is_locked_and_are_recorded_afterwards(caller, model, gateway):
    model.script(*["Still here."] * 4)

    with altered(gateway, "BEGIN IMMEDIATE", "ROLLBACK"):
        assert ["".join(words(caller.ask("chat", stream=True))) for _ in range(4)] == ["Still here."] * 4

    assert caller.conversation(events=4)["llm_calls"] == 4


def test_only_a_key_that_was_in_use_passes_while_keys_cannot_be_checked(caller, model, gateway):
    table = IngestKey._meta.db_table
    model.script(Reply(), Reply())
    caller.request("GET", "openai/models")

    with altered(gateway, f"ALTER TABLE {table} RENAME TO away", f"ALTER TABLE away RENAME TO {table}"):
        assert caller.request("GET", "openai/models").status == 200
        assert caller.request("GET", "openai/models", headers={"X-Playhead-Key": "phk_guess"}).status == 503
