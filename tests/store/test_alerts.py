from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest

from playhead_server.alerts import history as entries
from playhead_server.alerts.delivery import deliver_due
from playhead_server.alerts.models import Delivery
from tests.store.watching import ERRORS, refusal
from tests.support.alerts import Receiver, add_destination, history, rules
from tests.support.spans import agent, chat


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
