import math
import random

import pytest

from playhead_server.api.fields import iso_time
from playhead_server.metrics import series
from tests.support.spans import START_NS, agent, chat, span, tool

MINUTE = 60_000
# START_NS is 40 seconds into a minute.
ON_THE_MINUTE = 20_000


def time_at(ms):
    return iso_time(START_NS + ms * 10**6)


def metrics(project, start=None, end=None, route="metrics", **query):
    times = {name: time_at(ms) for name, ms in (("from", start), ("to", end)) if ms is not None}
    return project.get(f"/projects/{project.id}/{route}", **times, **query)


def traffic(rng):
    for trace in range(1, 120):
        at, fields = rng.randrange(3 * 86_400_000 if trace % 3 == 0 else 30 * MINUTE), {"trace": trace}
        yield agent(1, f"talk-{trace // 3}", at=at, lasts=rng.randrange(1, 90_000), **fields)
        for number in range(2, rng.randrange(3, 9)):
            error = "failed" if rng.random() < 0.1 else None
            lasts = int(rng.lognormvariate(5, 2))
            yield tool(number, rng.choice("ab"), parent=1, at=at + number * 900, lasts=lasts, error=error, **fields)
        # One call, reported by a wrapper too.
        yield chat(20, parent=1, at=at, lasts=700, name="wrapper", **fields)
        yield chat(21, parent=20, at=at, lasts=rng.randrange(1, 700), **fields)


def assert_describes(measures, spans):
    durations = sorted((one.end_time_unix_nano - one.start_time_unix_nano) / 1e6 for one in spans)
    assert (measures["count"], measures["errors"]) == (len(spans), sum(bool(one.status.code) for one in spans))
    for share in (50, 95, 99):
        exact = durations[math.ceil(len(durations) * share / 100) - 1] if spans else None
        assert measures[f"p{share}_ms"] == (exact and pytest.approx(exact, rel=0.01))
    calls = sum(one.name == "chat" for one in spans)
    assert (measures["input_tokens"] or 0, measures["output_tokens"] or 0) == (100 * calls, 10 * calls)
    assert (measures["cost_usd"] or 0) == pytest.approx(calls * 21e-6)


@pytest.mark.parametrize("seed", range(2))
def test_counts_are_exact_and_quantiles_close_under_duplicate_late_and_reordered_spans(project, seed):
    rng = random.Random(seed)
    spans = list(traffic(rng))
    arriving = spans + rng.sample(spans, len(spans) // 3)
    rng.shuffle(arriving)
    for at in range(0, len(arriving), 150):
        project.record(*arriving[at : at + 150])
        if at == 450:
            project.seal()

    def between(start, end, keep):
        times = range(START_NS + start * 10**6, START_NS + end * 10**6)
        return [one for one in spans if one.start_time_unix_nano in times and one.name != "wrapper" and keep(one)]

    for query, keep in [
        ({}, lambda one: True),
        ({"kind": "tool.call", "name": "a"}, lambda one: one.name == "a"),
        ({"turns": "true"}, lambda one: one.name == "agent"),
        ({"model": "gpt-4o-mini", "service": "support", "release": ""}, lambda one: one.name == "chat"),
    ]:
        assert_describes(metrics(project, **query)["total"], between(0, 10**10, keep))
        for start, end, step in [(12_345, 2 * 86_400_000 + 777, 3600), (1, 20 * MINUTE + 1, 300), (0, 9 * MINUTE, 45)]:
            found = metrics(project, start, end, step=step, **query)
            assert_describes(found["total"], between(start, end, keep))
            origin = start - (start + 40_000) % (MINUTE if step % 60 == 0 else 1000)
            for at, bucket in zip(range(origin, end, step * 1000), found["buckets"], strict=True):
                assert bucket["start"] == time_at(at)
                assert_describes(bucket, between(max(at, start), min(at + step * 1000, end), keep))


def test_a_call_that_another_trace_reports_too_is_taken_back(project):
    named = {"gen_ai.conversation.id": "talk"}
    project.record(chat(1, trace=2, at=5, more=named), scope="provider")
    project.record(agent(1, "talk"), chat(2, parent=1, prompt="Hello"), scope="framework")
    found = metrics(project, kind="llm.call")["total"]
    assert (found["count"], found["input_tokens"]) == (1, 100)


def test_an_agent_stands_for_the_turn_until_its_parent_arrives(project):
    project.record(agent(2, parent=1, lasts=100))
    assert metrics(project, turns=True)["total"]["p50_ms"] == pytest.approx(100, rel=0.01)
    project.record(span(1, lasts=400), span(1, "score", trace=2, lasts=0))
    found = metrics(project, turns=True)["total"]
    assert (found["count"], found["p99_ms"]) == (1, pytest.approx(400, rel=0.01))


def test_names_past_the_limit_are_counted_together(project, monkeypatch):
    monkeypatch.setattr(series, "MAX_NEW_NAMES_A_DAY", 3)
    for first in (1, 5):
        project.record(
            *(span(n, f"GET /orders/{n}") for n in range(first, first + 4)), span(first + 20, "GET /orders/1")
        )
    groups = metrics(project, group_by="name")["groups"]
    assert [(group["label"], group["total"]["count"]) for group in groups[:2]] == [("(other)", 5), ("GET /orders/1", 3)]
    assert len(groups) == 4


def test_unknown_is_null_and_an_empty_project_answers(project):
    assert metrics(project, route="dashboard")["steps"]["total"]["count"] == 0
    project.record(span(1, start_time_unix_nano=START_NS, end_time_unix_nano=0))
    found = metrics(project, route="dashboard")["steps"]["total"]
    assert (found["count"], found["p50_ms"], found["input_tokens"], found["cost_usd"]) == (1, None, None, None)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"from": time_at(5), "to": time_at(0)}, "before"),
        ({"from": time_at(0), "to": time_at(10**9), "step": "1m"}, "buckets"),
        ({"from": time_at(0), "to": time_at(10**7), "step": 90}, "whole minutes"),
        ({"step": "0"}, "step"),
    ],
)
def test_a_range_that_cannot_be_served_is_refused_by_name(project, query, cause):
    answer = project.call("GET", f"/projects/{project.id}/metrics", **query)
    assert answer.status == 400
    assert cause in answer.json()["detail"]


def test_the_dashboard_puts_an_incident_on_top_and_its_heat_map_holds_every_turn(project):
    rng, spans = random.Random(1), []
    for trace in range(1, 1201):
        minute = trace % 60
        lasts = 80 * rng.lognormvariate(0, 0.4) * (12 if 30 <= minute < 36 and rng.random() < 1 / 3 else 1)
        at = ON_THE_MINUTE + minute * MINUTE + rng.randrange(50_000)
        spans += [agent(1, trace=trace, at=at), tool(2, "search", trace=trace, parent=1, at=at, lasts=int(lasts))]
    project.record(*spans)

    found = metrics(project, ON_THE_MINUTE, ON_THE_MINUTE + 60 * MINUTE, "dashboard", compare=True, group_by="kind")

    [departure] = found["departures"]
    assert (departure["name"], departure["metric"]) == ("search", "latency")
    assert (departure["from"], departure["to"]) == tuple(time_at(ON_THE_MINUTE + n * MINUTE) for n in (30, 36))
    assert 150 < departure["min_duration_ms"] < 600
    assert (found["subject"], sum(map(sum, found["heat_map"]["counts"]))) == ("turns", 1200)
    assert [group["label"] for group in found["groups"]] == ["agent.run", "tool.call"]
    assert len(found["latency"]["previous_buckets"]) == len(found["starts"]) == 60
