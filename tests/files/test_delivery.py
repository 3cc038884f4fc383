"""Importing through a service, or a proxy, that is scripted to misbehave."""

import gzip
import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from playhead._files import upload
from playhead._http import service
from tests.files.samples import as_lines, turn
from tests.support.scripted_model import Reply, ScriptedModel

STORED = Reply(body=b"{}")


def busy(seconds):
    return Reply(body=b'{"message": "The backlog is full."}', status=503, headers={"Retry-After": str(seconds)})


def spans_in(request):
    entries = json.loads(gzip.decompress(request.body))["resourceSpans"]
    return [span for entry in entries for scope in entry["scopeSpans"] for span in scope["spans"]]


@pytest.fixture
def import_through(playhead):
    def run(*replies, default=None, turns=3):
        Path("f").write_text(as_lines(*map(turn, range(1, turns + 1))), "utf-8")
        with ScriptedModel(*replies, default=default) as server:
            return playhead("import", "f", url=server.url, key="key"), server.requests

    return run


def test_a_busy_service_or_a_broken_connection_gets_the_same_request_again(import_through):
    done, requests = import_through(busy(0), Reply(body=b"{}", break_off=True), STORED)

    assert (done.exit_code, done.stdout) == (0, "f: imported 6 spans.\n")
    assert done.stderr.count("is busy. The backlog is full.") == 1
    assert [request.body for request in requests] == [requests[0].body] * 3


def test_a_service_that_stays_busy_ends_the_import(import_through):
    done, requests = import_through(busy(3600))

    assert (done.exit_code, len(requests)) == (1, 1)
    assert "The backlog is full. Try again later." in done.stderr


def test_an_import_outwaits_a_quota_on_the_rate_however_long_that_takes(import_through, monkeypatch):
    waits = []
    monkeypatch.setattr(service, "time", SimpleNamespace(monotonic=lambda: sum(waits), sleep=waits.append))
    too_fast = Reply(body=b"{}", status=503, headers={"Retry-After": "200", "RateLimit-Reset": "600"})

    done, _ = import_through(too_fast, too_fast, too_fast, STORED)

    assert (done.exit_code, sum(waits)) == (0, 600)
    assert "until it is let in" in done.stderr


def test_lines_share_requests_up_to_a_number_of_spans(import_through, monkeypatch):
    monkeypatch.setattr(upload, "_BATCH_RECORDS", 8)

    _, requests = import_through(default=STORED, turns=10)

    assert [len(spans_in(request)) for request in requests] == [8, 8, 4]


def test_a_proxy_with_a_low_limit_gets_smaller_requests(import_through):
    def limit(request):
        return STORED if len(spans_in(request)) == 1 else Reply(body=b"<html>Too large</html>", status=413)

    done, requests = import_through(default=limit)

    assert (done.exit_code, done.stdout) == (0, "f: imported 6 spans.\n")
    assert [span for request in requests if limit(request) is STORED for span in spans_in(request)] == spans_in(
        requests[0]
    )


def test_a_span_that_no_request_can_hold_is_named_and_not_sent(import_through, monkeypatch):
    monkeypatch.setattr(upload, "_BATCH_BYTES", 100)
    monkeypatch.setattr(upload, "MAX_REQUEST_BYTES", 100)

    done, requests = import_through(turns=1)

    assert (done.exit_code, requests) == (1, [])
    assert done.stderr.startswith("f: line 1: a span is over the limit")


@pytest.mark.parametrize(
    "reply", [Reply(body=b"<html>Log in</html>"), Reply(body=b"", status=307, headers={"Location": "/login"})]
)
def test_a_login_page_is_not_taken_for_success(import_through, reply):
    done, requests = import_through(reply)

    assert (done.exit_code, done.stdout, len(requests)) == (1, "", 1)
    assert "did not answer as Playhead does" in done.stderr
