"""Acknowledged means stored."""

import itertools
import os
import signal
import socket
import threading
from contextlib import suppress
from http.client import HTTPException

import grpc
import pytest
from google.rpc.error_details_pb2 import RetryInfo

from tests.support.backends import only_sqlite
from tests.support.grpc_client import export_over_grpc
from tests.support.processes import is_listening, wait_for
from tests.support.spans import agent, chat, export_request
from tests.support.stack import Stack


def turn(trace):
    return [chat(2, trace=trace, parent=1, prompt=f"prompt {trace}"), agent(1, f"talk {trace % 5}", trace=trace)]


def assert_stored_once(project, traces, perhaps=()):
    """Those that were in flight at a crash may be there or not, but only whole."""
    project.settle()
    conversations = project.conversations()
    calls = [event for found in conversations for event in project.details(found) if event["kind"] == "llm.call"]
    stored = {int(call["trace_id"], 16): call["input_messages"][0]["parts"][0]["content"] for call in calls}
    assert set(traces) <= stored.keys() <= {*traces, *perhaps}
    assert all(prompt == f"prompt {trace}" for trace, prompt in stored.items())
    assert project.stats()["events"] == 2 * len(stored)
    assert sum(found["input_tokens"] for found in conversations) == 100 * len(stored)


@pytest.fixture
def production(postgres, tmp_path):
    with Stack(tmp_path, postgres) as stack:
        yield stack


def test_kill_9_straight_after_a_200_loses_nothing(stack):
    project = stack.project()
    stack.serve()
    project.send(*turn(1))
    stack.kill()

    stack.serve()
    export_over_grpc(stack, project.ingest_key, export_request(turn(2)))
    stack.kill()
    if stack.postgres:
        # No worker has run, so both are still in the inbox when the database goes down too.
        stack.postgres.crash()
        stack.postgres.start()

    stack.start()
    assert_stored_once(project, [1, 2])


@only_sqlite
def test_kill_9_in_the_middle_of_receiving_indexing_and_sealing_loses_nothing(stack):
    """On PostgreSQL, tests/faults does this and more."""
    stack.env["PLAYHEAD_SEAL_AFTER_SECONDS"] = "0"
    project, numbers, acknowledged, attempted = stack.project(), itertools.count(1), [], []

    def send_until_it_dies():
        with suppress(OSError, HTTPException):
            while True:
                attempted.append(trace := next(numbers))
                if project.export(export_request(turn(trace))).status == 200:
                    acknowledged.append(trace)

    for _ in range(2):
        stack.start()
        indexed = project.stats()["events"]
        project.send(*turn(trace := next(numbers)))
        acknowledged.append(trace)
        wait_for(lambda indexed=indexed: project.stats()["events"] > indexed, "indexing to begin")
        senders = [threading.Thread(target=send_until_it_dies) for _ in range(3)]
        for sender in senders:
            sender.start()
        wait_for(lambda indexed=indexed: project.stats()["events"] > indexed + 60, "indexing under load")
        stack.kill()
        for sender in senders:
            sender.join()

    stack.start()
    assert_stored_once(project, acknowledged, perhaps=attempted)


def test_with_redis_stopped_or_frozen_ingest_goes_on_and_indexing_catches_up(production):
    project = production.start().project()
    project.send(*turn(1))
    project.settle()

    os.kill(production.redis.process.pid, signal.SIGSTOP)
    project.send(*turn(2))
    production.redis.stop()
    project.send(*turn(3))
    assert production.request("GET", "/readyz").status == 200
    assert project.stats() == {"events": 2, "conversations": 1, "pending": 2, "quarantined": 0}
    wait_for(lambda: "Redis is unreachable" in production.log.read_text(), "a warning")

    production.redis.start()

    assert_stored_once(project, [1, 2, 3])


def test_the_scheduler_indexes_what_no_server_is_left_to_announce(production):
    project = production.project()
    production.redis.stop()
    production.serve()
    project.send(*turn(1))
    production.kill()
    production.redis.start()

    production.env["PLAYHEAD_SEAL_AFTER_SECONDS"] = "0"
    production.spawn("worker", "--concurrency=1")
    production.spawn("scheduler")

    wait_for(lambda: production.query("SELECT count(*) FROM storage_segment") == [(1,)], "indexing and sealing")
    production.serve()
    assert_stored_once(project, [1])


def test_while_the_database_is_away_senders_are_asked_to_retry_and_new_workers_wait(production):
    production.serve()
    project = production.project()
    project.send(*turn(1))
    production.postgres.crash()
    try:
        production.spawn("worker", "--concurrency=1")
        production.spawn("scheduler")
        wait_for(lambda: production.log.read_text().count("s for the database") == 2, "both to wait")
        refusal = project.export(export_request(turn(2)))
        assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")
        with pytest.raises(grpc.RpcError) as refused:
            export_over_grpc(production, project.ingest_key, export_request(turn(2)))
        assert refused.value.code() == grpc.StatusCode.UNAVAILABLE
        delay = RetryInfo.FromString(dict(refused.value.trailing_metadata())["google.rpc.retryinfo-bin"])
        assert delay.retry_delay.seconds == 1
        assert [production.request("GET", path).status for path in ("/healthz", "/readyz")] == [200, 503]
        assert project.call("GET", "/projects").status == 503
    finally:
        production.postgres.start()

    project.send(*turn(2))
    assert_stored_once(project, [1, 2])


def test_senders_that_stall_hold_up_nobody_else(tmp_path):
    with Stack(tmp_path) as stack:
        project = stack.start().project()

        def stall(key):
            connection = socket.create_connection(("127.0.0.1", stack.port), timeout=60)
            head = f"POST /v1/traces HTTP/1.1\r\nHost: playhead\r\nAuthorization: Bearer {key}\r\n"
            connection.sendall(
                f"{head}Content-Type: application/x-protobuf\r\nContent-Length: 99\r\n\r\nstart".encode()
            )
            return connection

        admitted, refused = [stall(project.ingest_key) for _ in range(8)], [stall("wrong") for _ in range(40)]
        assert {connection.recv(12) for connection in refused} == {b"HTTP/1.1 401"}
        project.send(*turn(1))

        for connection in admitted:
            connection.shutdown(socket.SHUT_WR)
        assert {connection.recv(12) for connection in admitted} == {b"HTTP/1.1 503"}
        for connection in admitted + refused:
            connection.close()


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL], ids=lambda ending: ending.name)
def test_ending_serve_alone_frees_both_ports(tmp_path, ending):
    with Stack(tmp_path) as stack:
        process = stack.start().processes["serve"]
        process.send_signal(ending)

        assert process.wait(30) == (-ending if ending == signal.SIGKILL else 0)
        wait_for(lambda: not is_listening(stack.port) and not is_listening(stack.grpc_port), "the ports")
        assert "Traceback" not in stack.log.read_text()
