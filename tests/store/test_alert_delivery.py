"""How a message reaches its destination."""

import base64
import socket
import threading

import pytest
from django.db import connection

from playhead_server.alerts import evaluation, outbox
from playhead_server.alerts import history as entries
from playhead_server.alerts.channels import signature
from playhead_server.alerts.delivery import deliver_due, start_deliveries
from playhead_server.alerts.models import Destination, Rule
from playhead_server.config.environment import SetupError, read_environment
from tests.store.watching import Watch, refusal
from tests.support.alerts import MailServer, Receiver, add_destination, history, rules


def test_the_signature_is_that_of_the_standard_webhooks_example():
    secret, body = base64.b64decode("MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"), b'{"test": 2432232314}'
    signed = signature(secret, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", body)
    assert signed == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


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
