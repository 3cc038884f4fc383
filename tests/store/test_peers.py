import pytest

from tests.support.incidents import minute, send_incidents, window
from tests.support.spans import START_NS, span


@pytest.fixture(scope="module")
def troubled(new_project):
    return send_incidents(new_project(), turns=600)


def peers(project, name, matching=lambda event: True, **selection):
    events = (
        (conversation, event)
        for conversation in project.conversations(name=name, **selection)
        for event in project.events(conversation)
    )
    conversation, event = next(pair for pair in events if pair[1]["name"] == name and matching(pair[1]))
    return project.get(f"/conversations/{conversation['id']}/events/{event['id']}/peers")


def test_a_slow_step_among_slow_peers_is_part_of_the_incident_that_the_dashboard_shows(troubled):
    found = peers(troubled, "search", min_duration_ms=400, **window(12, 14))

    assert (found["verdict"], found["incident"]["metric"]) == ("incident", "latency")
    assert found["share_quicker"] > 0.9
    assert found["distribution"]["position"] > 15
    assert sum(found["distribution"]["counts"]) == found["count"]
    shown = troubled.get(f"/projects/{troubled.id}/dashboard", **{key: found[key] for key in ("from", "to", "name")})
    assert shown["departures"][0] | found["incident"] == shown["departures"][0]
    assert [found[key] for key in ("p50_ms", "p95_ms")] == [
        shown["steps"]["total"][key] for key in ("p50_ms", "p95_ms")
    ]


def test_a_step_that_an_incident_spared_is_usual_and_still_names_it(troubled):
    found = peers(troubled, "search", lambda event: event["duration_ms"] < 130, **window(12, 13))

    assert found["verdict"] == "usual"
    assert minute(9) <= found["incident"]["from"] < found["incident"]["to"] <= minute(17)


def test_a_failed_step_among_failing_peers_is_part_of_an_incident(troubled):
    found = peers(troubled, "lookup", status="error", **window(27, 29))

    assert (found["verdict"], found["incident"]["metric"]) == ("incident", "errors")


def test_a_model_call_is_compared_with_those_of_its_model(troubled):
    found = peers(troubled, "chat gpt-4o-mini", **window(42, 44))

    assert (found["model"], found["verdict"], found["incident"]) == ("gpt-4o-mini", "usual", None)


@pytest.mark.parametrize("apart_ms", [10_000, 3_600_000])
def test_a_step_that_alone_is_slow_or_fails_is_isolated_however_quiet_the_project(project, apart_ms):
    usual = [span(1, trace=trace, at=trace * apart_ms, lasts=100) for trace in range(1, 60)]
    at = 30 * apart_ms
    project.record(*usual, span(1, trace=60, at=at, lasts=900), span(1, trace=61, at=at, lasts=100, error="no"))

    slow, failed = peers(project, "step", min_duration_ms=500), peers(project, "step", status="error")
    assert (slow["verdict"], slow["share_quicker"], slow["count"], slow["incident"]) == ("isolated", 1, 61, None)
    assert (failed["verdict"], failed["error_count"]) == ("isolated", 1)
    assert failed["share_quicker"] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("start_ns", [START_NS, 1, 2**63 - 1])
def test_a_step_with_no_end_and_no_peers_has_too_few(project, start_ns):
    project.record(span(1, start_time_unix_nano=start_ns, end_time_unix_nano=0))

    found = peers(project, "step")
    assert (found["verdict"], found["share_quicker"], found["distribution"]) == ("too_few", None, None)


def test_a_step_in_the_middle_of_a_long_incident_is_part_of_it(project):
    minutes = range(600)
    project.record(*(span(1, trace=n + 1, at=n * 60_000, lasts=900 if 300 <= n < 480 else 100) for n in minutes))

    found = peers(project, "step", **window(420, 421))

    assert found["verdict"] == "incident"
    assert minute(290) <= found["incident"]["from"] <= minute(310)
