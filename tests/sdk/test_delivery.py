import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

import playhead
from playhead import _problems
from playhead._export import backlog, sender
from tests.sdk.receiver import Answer, Receiver

MIB = 1024 * 1024


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(sender, "_FIRST_PAUSE_SECONDS", 0.005)


def record(*names, state=None):
    for name in names:
        playhead.record_snapshot(state, name=name)


def test_spans_are_sent_without_a_flush(configure, receiver):
    configure()
    record("a")

    assert receiver.contacted.wait(30)


def test_many_threads_lose_and_double_nothing(sent):
    names = [str(number) for number in range(2000)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(record, names))

    assert sorted(sent().names) == sorted(names)


def test_requests_are_bounded_in_bytes(sent):
    record(*"abcdefghij", state="x" * MIB)

    assert sent().names == list("abcdefghij")
    assert max(len(request.body) for request in sent().requests) <= backlog.BATCH_BYTES


def test_a_span_larger_than_a_batch_arrives_whole(sent):
    # One emoji makes Python hold every character in four bytes: 68 MiB in memory, 17 on the wire.
    text = "x" * 17 * MIB + "🙂"
    record("large", state=text)

    assert sent().span("large").output == text


@pytest.mark.parametrize(("character", "count"), [("x", 64 * MIB), ("€", 22 * MIB)])
def test_a_span_beyond_the_request_limit_is_dropped_alone(configure, receiver, caplog, character, count):
    configure()
    record("before")
    with playhead.trace_span("huge", attributes={"text": character * count}):
        pass
    record("after")

    assert not playhead.force_flush()
    assert receiver.names == ["before", "after"]
    assert caplog.messages == ["Playhead dropped 1 span: larger than the 64 MiB that a request may hold."]


def test_a_span_that_cannot_be_encoded_is_dropped_alone(configure, receiver, provider, caplog):
    configure()
    record("a", "b")
    provider.get_tracer("library").start_span("broken", start_time=-1).end()
    record("c")

    assert not playhead.force_flush()
    assert receiver.names == ["a", "b", "c"]
    assert "Playhead dropped 1 span: it could not be encoded as OTLP." in caplog.messages


def test_odd_values_in_another_librarys_span_are_mended(sent, provider):
    provider.get_tracer("library").start_span("odd\ud83d", attributes={"big": 2**70, "cut": ["\ud83d"]}).end()

    assert sent().span("odd\\ud83d").attributes == {"big": str(2**70), "cut": ["\\ud83d"]}


def test_an_outage_is_ridden_out(sent, receiver, caplog):
    receiver.next_answers.extend(
        [Answer(None), Answer(503, headers={"Retry-After": 0}), Answer(500), Answer(429), Answer(None), Answer(502)]
    )
    record("a", "b")

    assert sent().names == ["a", "b"]
    assert "holding spans and will try again" in caplog.text
    assert "dropped" not in caplog.text


def test_a_batch_that_keeps_failing_is_given_up(configure, receiver, caplog, monkeypatch):
    monkeypatch.setattr(sender, "RETRY_SECONDS", 0.02)
    configure()
    receiver.answer = lambda request: Answer(500 if b"poison" in request.body else 200)

    record("poison")
    assert not playhead.force_flush()
    record("next")
    assert playhead.force_flush()

    assert receiver.names == ["next"]
    assert f"dropped 1 span: {receiver.url.removeprefix('http://')} answered 500." in caplog.text


def test_a_flush_that_times_out_says_so_and_loses_nothing(sent, receiver):
    receiver.open.clear()
    record("a")

    assert not playhead.force_flush(timeout=0.01)
    receiver.open.set()
    assert sent().names == ["a"]


def test_a_stuck_service_never_blocks_the_application_or_fills_its_memory(configure, receiver, caplog, monkeypatch):
    monkeypatch.setattr(backlog, "MAX_BYTES", 100_000)
    configure()
    receiver.open.clear()

    record(*map(str, range(50)), state="x" * 10_000)
    assert len(caplog.messages) == 1
    receiver.open.set()

    assert not playhead.force_flush()
    assert receiver.names == list(map(str, range(9)))
    _problems.problems.report_losses(everything=True)
    assert [message.split(":")[0] for message in caplog.messages] == [
        "Playhead dropped 1 span",
        "Playhead dropped 40 spans",
    ]


def test_held_back_losses_are_reported_once_the_quiet_time_is_over(caplog, monkeypatch):
    problems = _problems.Problems()
    now = [1000.0]
    monkeypatch.setattr(_problems, "time", type("Clock", (), {"monotonic": lambda: now[0]}))

    for _ in range(3):
        problems.dropped(2, "a cause")
    now[0] += _problems.QUIET_SECONDS
    problems.report_losses()

    assert caplog.messages == ["Playhead dropped 2 spans: a cause.", "Playhead dropped 4 spans: a cause."]


def test_a_proxys_smaller_limit_splits_the_batch(configure, receiver, caplog):
    configure()
    receiver.answer = lambda request: Answer(413 if len(request.body) > 25_000 else 200)
    record(*"abc", state="x" * 10_000)
    record("too large", state="x" * 30_000)
    record(*"def", state="x" * 10_000)

    assert not playhead.force_flush()
    assert receiver.names == list("abcdef")
    assert "dropped 1 span" in caplog.text


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (Answer(401), "answered 401; check the ingest key"),
        (Answer(404), "answered 404; check the URL"),
        (Answer(307, headers={"Location": "/elsewhere"}), "answered 307; check the URL"),
        (Answer(200, b"<h1>Log in</h1>", {"Content-Type": "text/html"}), "not in OTLP; check the URL"),
    ],
)
def test_a_refusal_is_reported_and_not_retried(configure, receiver, caplog, answer, advice):
    configure()
    receiver.next_answers.append(answer)
    record("a", state="a secret")

    assert not playhead.force_flush()
    assert len(receiver.requests) == 1
    [message] = caplog.messages
    assert message.startswith("Playhead dropped 1 span")
    assert advice in message
    assert "secret" not in message


def test_a_partial_success_is_not_a_delivery(configure, receiver, caplog):
    configure()
    response = ExportTraceServiceResponse(partial_success={"rejected_spans": 2})
    receiver.next_answers.append(Answer(200, response.SerializeToString()))
    record("a", "b", "c")

    assert not playhead.force_flush()
    assert "dropped 2 spans" in caplog.text


def test_the_applications_own_flush_does_not_hide_a_loss(configure, receiver, provider):
    configure()
    receiver.next_answers.append(Answer(401))
    record("a")

    provider.force_flush()

    assert len(receiver.requests) == 1
    assert not playhead.force_flush()
    assert playhead.force_flush()


def test_waiting_spans_keep_their_project_and_do_not_hold_up_a_corrected_url(configure, receiver):
    with Receiver() as wrong:
        wrong.answer = lambda request: Answer(503)
        configure(url=wrong.url)
        record("old")
        configure()
        record("new")

        assert not playhead.force_flush()
        assert receiver.names == ["new"]


def test_a_slow_mask_runs_off_the_applications_thread(configure, receiver):
    release = threading.Event()
    configure(mask=lambda path, text: release.wait() and text)

    record("a", "b")
    release.set()

    assert playhead.force_flush()
    assert receiver.names == ["a", "b"]
