import base64
import socket
import threading
from datetime import timedelta
from itertools import count
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.db import connection
from django.utils import timezone

from playhead_server.alerts import evaluation, outbox
from playhead_server.alerts import history as entries
from playhead_server.alerts.channels import signature
from playhead_server.alerts.delivery import deliver_due, start_deliveries
from playhead_server.alerts.models import Delivery, Destination, Notification, Rule
from playhead_server.api.fields import nanoseconds
from playhead_server.config.environment import SetupError, read_environment
from playhead_server.outbound.addresses import parse_networks
from tests.support.alerts import MailServer, Receiver, add_destination, add_rule, history, rules
from tests.support.spans import START_NS, agent, chat, tool

ERRORS = {"metric": "error_rate", "threshold": 0.5, "window_minutes": 1, "min_events": 2}
PROMPT = {"delay_minutes": 0, "recovery_minutes": 0}


class Watch:
    """A project with a webhook, and a clock in minutes. Minute 0 has just begun."""

    def __init__(self, project, receiver):
        self.project, self.receiver, self.traces = project, receiver, count(1)
        self.zero, self.minute = timezone.now().replace(second=0, microsecond=0), 1
        self.destination = add_destination(project, receiver.url)

    def now(self):
        return self.zero + timedelta(minutes=self.minute, seconds=30)

    def add(self, **fields):
        self.rule = add_rule(self.project, self.destination, **ERRORS | PROMPT | fields)

    def edit(self, **fields):
        assert self.project.call("PATCH", f"/alert-rules/{self.rule['id']}", fields).status == 200

    def spans(self, minute, number=2, make=tool, **fields):
        at = (nanoseconds(self.zero) - START_NS) // 10**6 + minute * 60_000
        return [make(1, trace=next(self.traces), at=at, **fields) for _ in range(number)]

    def record(self, *arguments, **fields):
        self.project.record(*self.spans(*arguments, **fields))

    def evaluate(self, minute):
        self.minute = minute
        list(evaluation.evaluate_due(self.now(), everything=True))

    def state_at(self, minute):
        self.evaluate(minute)
        deliver_due(self.now)
        return rules(self.project)[0]["state"]

    def fire(self, **fields):
        self.add(**fields)
        self.record(0, error="zq-payload")
        assert self.state_at(1) == "firing"

    def deliveries(self):
        return [delivery for entry in history(self.project) for delivery in entry["deliveries"]]


def clear_alerts():
    for model in (Rule, Notification):
        model.objects.all().delete()


@pytest.fixture
def watch(project, settings_override):
    """The jobs work for every tenant, so no test's rules may be left for another's."""
    clear_alerts()
    settings_override(OUTBOUND_ALLOWED_NETWORKS=parse_networks("127.0.0.1"))
    with Receiver() as receiver:
        yield Watch(project, receiver)
    clear_alerts()


def test_one_signed_message_on_firing_and_one_on_recovery(watch, settings_override):
    settings_override(PUBLIC_URL="https://playhead.example")
    watch.fire(name="<!channel> & co", filters={"name": "lookup"})
    watch.record(1, error="zq-payload")
    watch.record(2)
    assert [watch.state_at(minute) for minute in (1, 2, 3, 3)] == ["firing", "firing", "ok", "ok"]

    fired, recovered = (hook.json() for hook in watch.receiver.received)
    assert all(hook.is_signed_with(watch.destination["secret"]) for hook in watch.receiver.received)
    assert not any(b"zq-" in hook.body for hook in watch.receiver.received)
    assert fired["text"].splitlines()[:2] == [
        "*Firing: &lt;!channel&gt; &amp; co (main)*",
        "Error rate of steps (name lookup) is 100% over 1 min, above the limit of 50%.",
    ]
    assert (fired["type"], recovered["type"]) == ("alert.firing", "alert.resolved")
    assert fired["data"]["alert_id"] == recovered["data"]["alert_id"]
    link = urlsplit(fired["data"]["url"])
    assert (link.netloc, link.path) == ("playhead.example", f"/projects/{watch.project.id}/dashboard")
    selected = {"sel_from": f"{watch.zero:%Y-%m-%dT%H:%M:%SZ}", "sel_name": "lookup", "sel_status": "error"}
    assert selected.items() <= dict(parse_qsl(link.query)).items()


def test_the_signature_is_that_of_the_standard_webhooks_example():
    secret, body = base64.b64decode("MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"), b'{"test": 2432232314}'
    signed = signature(secret, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", body)
    assert signed == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_a_turn_that_is_slower_than_the_window_is_still_seen(watch):
    watch.add(metric="p95_ms", threshold=120_000, filters={"turns": True})
    assert [watch.state_at(minute) for minute in (1, 2)] == ["no_data"] * 2
    watch.record(0, make=agent, lasts=150_000)
    assert watch.state_at(3) == "firing"
    assert rules(watch.project)[0]["value"] == pytest.approx(150_000, rel=0.01)


def test_cost_fires_and_recovers_when_spending_stops(watch):
    watch.add(metric="cost_usd", threshold=0.2)
    watch.record(0, make=chat, tokens=(1_000_000, 0))
    assert [watch.state_at(1), watch.state_at(2)] == ["firing", "ok"]
    assert "is $0.30 over 1 min" in watch.receiver.received[0].json()["text"]


def test_silence_waits_for_the_first_event_and_ends_with_the_next(watch):
    watch.add(metric="silence", threshold=None, window_minutes=5)
    assert watch.state_at(1) == "no_data"
    watch.record(1)
    assert [watch.state_at(minute) for minute in (1, 6, 7, 60 * 24 * 40)] == ["ok", "ok", "firing", "firing"]
    watch.record(watch.minute)
    assert watch.state_at(watch.minute) == "ok"
    assert watch.receiver.changes() == ["fired", "recovered"]


def test_a_backlog_is_not_silence(watch):
    watch.add(metric="silence", threshold=None, window_minutes=5)
    watch.record(0)
    watch.project.send(*watch.spans(19))
    assert watch.state_at(20) == "ok"
    watch.project.settle()
    assert (watch.state_at(20), watch.receiver.received) == ("ok", [])


def test_a_backlog_is_not_a_recovery_and_hides_no_spike(watch):
    watch.fire()
    watch.record(1)
    watch.project.send(*watch.spans(1, 3, error="late"), *watch.spans(2), *watch.spans(4, error="x"), *watch.spans(5))
    assert watch.state_at(2) == "firing"
    watch.project.settle()
    assert watch.state_at(9) == "no_data"
    assert watch.receiver.changes() == ["fired", "recovered"] * 2


def test_no_data_keeps_a_rule_firing_until_thin_traffic_adds_up(watch):
    watch.fire()
    assert watch.state_at(5) == "firing"
    watch.record(5, 1)
    assert watch.state_at(6) == "firing"
    watch.record(8, 1)
    assert watch.state_at(9) == "ok"


def test_a_flapping_value_is_one_alert(watch):
    watch.fire(recovery_minutes=2)
    for minute in range(1, 8):
        watch.record(minute, error="again" if minute in (2, 4) else None)
    assert [watch.state_at(minute) for minute in range(2, 9)] == ["firing"] * 6 + ["ok"]
    assert watch.receiver.changes() == ["fired", "recovered"]


@pytest.mark.parametrize(
    ("edit", "changes"),
    [
        ({"name": "Renamed", "threshold": 0.6, "filters": {"turns": False}, "paused": False}, ["fired"]),
        ({"paused": True}, ["fired", "paused"]),
        ({"filters": {"kind": "tool.call"}}, ["fired", "edited", "fired"]),
        (None, ["fired", "deleted"]),
    ],
)
def test_changing_a_firing_rule_leaves_no_alert_open(watch, edit, changes):
    watch.fire()
    assert watch.project.call("PATCH" if edit else "DELETE", f"/alert-rules/{watch.rule['id']}", edit).status < 300
    watch.evaluate(1)
    deliver_due(watch.now)
    assert watch.receiver.changes() == [entry["change"] for entry in history(watch.project)] == changes


def test_whoever_heard_of_a_firing_hears_of_its_end(watch):
    watch.fire()
    with Receiver() as newcomer:
        watch.edit(destination_ids=[add_destination(watch.project, newcomer.url)["id"]])
        watch.record(1)
        watch.state_at(2)
    assert watch.receiver.changes() == newcomer.changes() == ["fired", "recovered"]


def test_workers_that_race_send_one_message(watch):
    watch.add()
    watch.record(0, error="x")
    together = threading.Barrier(4)

    def work():
        rule = Rule.objects.get()
        together.wait()
        evaluation.evaluate(rule, watch.now())
        together.wait()
        deliver_due(watch.now)
        connection.close()

    workers = [threading.Thread(target=work) for _ in range(together.parties)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, workers))
    assert watch.receiver.changes() == ["fired"]


def test_a_worker_that_dies_at_either_step_loses_nothing(watch, monkeypatch):
    watch.add()
    watch.record(0, error="x")
    with monkeypatch.context() as broken:
        broken.setattr(entries, "queue", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            watch.evaluate(1)
    assert (rules(watch.project)[0]["state"], history(watch.project)) == ("new", [])

    watch.evaluate(1)
    assert outbox.claim(watch.now(), watch.now())
    assert (watch.state_at(2), watch.receiver.changes()) == ("firing", [])
    assert (watch.state_at(3), watch.receiver.changes()) == ("firing", ["fired"])


def test_a_failed_message_is_retried_under_one_id_and_keeps_its_place(watch):
    watch.receiver.status = 503
    watch.fire()
    watch.record(1)
    watch.state_at(2)
    watch.state_at(2)
    first, second = watch.deliveries()
    assert (first["status"], first["attempts"], second["attempts"]) == ("pending", 2, 0)
    assert first["error"] == "The receiver answered with status 503."

    watch.receiver.status = 204
    watch.state_at(3)
    assert watch.receiver.changes() == ["fired"] * 3 + ["recovered"]
    assert len({(hook.headers["webhook-id"], hook.body) for hook in watch.receiver.received}) == 2
    assert [(one["status"], one["error"]) for one in watch.deliveries()] == [("delivered", None)] * 2


def test_retries_end_after_a_day_or_with_the_destination(watch):
    watch.receiver.status = 500
    watch.fire()
    watch.state_at(1 + 24 * 60)
    watch.edit(paused=True)
    watch.project.call("DELETE", f"/alert-destinations/{watch.destination['id']}")
    assert [(one["status"], one["error"]) for one in watch.deliveries()] == [
        ("failed", "The receiver answered with status 500."),
        ("failed", "The destination was deleted."),
    ]


def test_a_stalled_receiver_holds_up_neither_the_job_nor_another_tenant(watch, new_project):
    release, reached, answer = threading.Event(), threading.Event(), watch.receiver.answer
    watch.receiver.answer = lambda stream: release.wait() and answer(stream)
    with Receiver() as quick:
        quick.answer = lambda stream: answer(stream) or reached.set()
        for one, number in ((watch, 6), (Watch(new_project(), quick), 1)):
            one.zero = watch.zero
            for _ in range(number):
                one.add()
            one.record(0, error="x")
        watch.evaluate(1)
        threads = start_deliveries(watch.now)
        assert reached.wait(30)
        assert sum(one["attempts"] for one in watch.deliveries()) == outbox.AT_ONCE_FOR_A_TENANT
        release.set()
        list(map(threading.Thread.join, threads))
    assert [one["status"] for one in watch.deliveries()] == ["delivered"] * 6


def test_history_is_bounded_but_keeps_an_open_alert(watch, monkeypatch):
    watch.fire()
    for paused in (True, False):
        watch.edit(paused=paused)
    watch.state_at(1)
    monkeypatch.setattr(entries, "MAX_HISTORY", 2)
    entries.forget_old_history(watch.now())
    assert [entry["change"] for entry in history(watch.project)] == ["paused", "fired"]
    entries.forget_old_history(watch.now() + timedelta(days=91))
    assert ([entry["change"] for entry in history(watch.project)], Delivery.objects.count()) == (["fired"], 1)


def test_addresses_and_secrets_are_kept_from_storage_and_from_other_roles(watch):
    project, path = watch.project, f"/projects/{watch.project.id}/alert-destinations"
    stored = Destination.objects.get(id=watch.destination["id"])
    assert b"zq-token" not in bytes(stored.encrypted_address)
    shown = {"id": watch.destination["id"], "name": "On call", "channel": "webhook"}
    assert project.every(path) == [shown | {"address": watch.receiver.url}]
    assert project.every(path, token=project.token("member")) == [shown | {"address": None}]


def test_a_test_names_the_cause_but_not_the_response_and_is_limited(watch, settings_override):
    def send():
        return watch.project.call("POST", f"/alert-destinations/{watch.destination['id']}/test")

    assert send().json() == {"delivered": True, "error": None}
    watch.receiver.status = 404
    assert send().json() == {"delivered": False, "error": "The receiver answered with status 404."}
    settings_override(OUTBOUND_ALLOWED_NETWORKS=())
    assert all("loopback" in send().json()["error"] for _ in range(8))
    assert (send().status, watch.receiver.connections) == (429, 2)
    assert "loopback" in refusal(watch, "destinations", channel="webhook", address=watch.receiver.url)


def refusal(watch, things, **fields):
    answer = watch.project.call("POST", f"/projects/{watch.project.id}/alert-{things}", {"name": "x"} | fields)
    assert answer.status == 400
    return answer.json()["detail"]


def test_a_rule_that_makes_no_sense_is_refused_with_the_reason(watch, new_project):
    foreign = add_destination(new_project(), watch.receiver.url)["id"]
    for fields, reason in [
        ({"threshold": None}, "threshold: Give"),
        ({"threshold": 5}, "share below 1"),
        ({"threshold": "NaN"}, "threshold"),
        ({"metric": "silence"}, "has none"),
        ({"metric": "cost_usd", "filters": {"turns": True}}, "model calls"),
        ({"filters": {"modle": "x"}}, "Unknown filter 'modle'"),
        ({"filters": {"name": "\0"}}, "Null characters"),
        ({"window_minutes": 0}, "window_minutes"),
        ({"destination_ids": [foreign]}, "not a destination of this project"),
    ]:
        assert reason in refusal(watch, "rules", **ERRORS | fields)
    assert rules(watch.project) == []


def test_email_needs_setting_up_and_takes_no_header_from_a_name(watch, settings_override, monkeypatch):
    assert "PLAYHEAD_EMAIL_URL" in refusal(watch, "destinations", channel="email", address="ops@example.com")
    monkeypatch.setattr(socket, "getfqdn", lambda: "playhead.invalid")
    with MailServer() as mail:
        monkeypatch.setenv("PLAYHEAD_DATA_DIR", "/dev/null")
        monkeypatch.setenv("PLAYHEAD_EMAIL_URL", f"smtp://127.0.0.1:{mail.port}")
        with pytest.raises(SetupError, match="PLAYHEAD_EMAIL_FROM"):
            read_environment()
        monkeypatch.setenv("PLAYHEAD_EMAIL_FROM", "Playhead <alerts@example.com>")
        settings_override(EMAIL=read_environment().email)
        for address in ("a@example.com\r\nBcc: b@example.com", "a@example.com, b@example.com"):
            assert "one email address" in refusal(watch, "destinations", channel="email", address=address)
        watch.destination = add_destination(watch.project, "ops@example.com", "email")
        watch.fire(name="Ошибки\r\nBcc: b@example.com")
        mail.recipient_reply = b"550 no ops@example.com here"
        watch.edit(paused=True)
        deliver_due(watch.now)

    [email] = mail.received
    assert (email["Subject"].strip(), email["Bcc"]) == ("[Playhead] Firing: Ошибки Bcc: b@example.com (main)", None)
    assert f"/projects/{watch.project.id}/dashboard?from=" in email.get_content()
    assert set(mail.recipients) == {"<ops@example.com>"}
    assert watch.deliveries()[1]["error"] == "The mail server refused the recipient."
