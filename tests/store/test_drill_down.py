import random
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from playhead_server.conversations import filters
from tests.support.annotations import event_id
from tests.support.searching import names, search
from tests.support.spans import START_NS, agent, chat, span, tool


@pytest.fixture(scope="module", params=["hot", "sealed"])
def traffic(request, new_project):
    project = new_project()
    project.send(
        agent(1, "eu", lasts=2000, more={"plan": "gold", "index": "root's"}),
        span(2, "lookup", {"index": "kb-eu", "cached": False}, parent=1, lasts=300),
        span(3, "lookup", {"index": "kb-us", "score": 0.5}, parent=1, lasts=800),
        chat(4, (10**6, 0), model="gpt-4o", parent=1),
        resource={"service.name": "support", "service.version": "2.1", "region": "west"},
    )
    project.settle()
    if request.param == "sealed":
        project.seal()
    project.record(
        agent(1, "us", trace=2, at=5000, lasts=100),
        span(2, "lookup", {"index": "kb-us"}, trace=2, parent=1, at=5000, lasts=50),
        tool(3, "refund", trace=2, parent=1, at=5000, error="declined"),
        agent(1, "us", trace=3, at=6000, more={"plan": "gold"}),
    )
    if request.param == "sealed":
        project.seal()
    return project


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({"name": "lookup"}, {"us": 2, "eu": 3}),
        ({"name": "lookup", "min_duration_ms": 300, "max_duration_ms": 800}, {"eu": 2}),
        ({"turns": True, "max_duration_ms": 2000}, {"us": 1}),
        ({"model": "gpt-4o", "release": "2.1"}, {"eu": 4}),
        ({"release": "", "status": "error"}, {"us": 3}),
        ({"min_first_token_ms": 0}, {}),
        ({"name": "lookup", "attribute": ["index=kb-eu"]}, {"eu": 2}),
        ({"name": "lookup", "attribute": ["index=KB-EU"]}, {}),
        ({"name": "lookup", "attribute": ["index=kb-eu"], "min_duration_ms": 500}, {}),
        ({"name": "lookup", "attribute": ["plan=gold"]}, {"eu": 3}),
        ({"attribute": ["region=west", "cached=false", "score=0.5", "index=kb-us"]}, {"eu": 3}),
    ],
)
def test_a_selection_lists_its_conversations_each_at_its_slowest_step(traffic, body, expected):
    found = {one["external_id"]: int(one["match"]["event_id"][32:], 16) for one in search(traffic, **body)}
    assert found == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({"turns": False, "attribute": []}, ["us", "eu"]),
        ({"tool": "refund"}, ["us"]),
        ({"has_errors": False}, ["eu"]),
        ({"min_cost_usd": 1}, ["eu"]),
        ({"max_cost_usd": 1}, []),
        ({"min_conversation_ms": 1100, "max_conversation_ms": 1100}, ["us"]),
    ],
)
def test_filters_of_the_whole_conversation_match_no_step(traffic, body, expected):
    assert [(one["external_id"], one["match"]) for one in search(traffic, **body)] == [(n, None) for n in expected]


@pytest.mark.parametrize("attribute", [["index"], ["=x"], ["k=" + "v" * 101], ["k=v"] * 11, "k=v"], ids=range(5))
def test_a_bad_attribute_is_named(project, attribute):
    answer = project.call("POST", f"/projects/{project.id}/conversations/search", {"attribute": attribute})
    assert (answer.status, "attribute" in answer.json()["detail"]) == (400, True)


def test_an_events_own_value_overrules_its_turns_in_another_blob(project):
    project.record(span(2, "lookup", {"index": "kb-us"}, parent=1))
    project.seal()
    project.record(agent(1, "c", more={"index": "kb-eu"}))

    assert search(project, name="lookup", attribute=["index=kb-eu"]) == []
    assert search(project, attribute=["index=kb-eu"])[0]["match"]["event_id"] == event_id(1)


def test_pages_list_exactly_those_with_a_matching_event_however_conversations_overlap(project, monkeypatch):
    monkeypatch.setattr(filters, "_NEWEST_EVENTS_A_RESULT", 1)
    rng = random.Random(1)
    turns = [(f"c{rng.randrange(25)}", rng.randrange(20) * 1000, rng.randrange(900)) for _ in range(80)]
    project.record(*(agent(1, c, trace=n, at=at, lasts=ms) for n, (c, at, ms) in enumerate(turns, start=1)))
    in_order = names(project.conversations())

    for start, end, least in [(0, 20, 0), (0, 20, 800), (2, 5, 300), (15, 16, 0), (0, 10, 500)]:
        matching = {c for c, at, ms in turns if start <= at / 1000 < end and ms >= least}
        times = [datetime.fromtimestamp(START_NS // 10**9 + second, UTC).isoformat() for second in (start, end)]
        found = project.conversations(**{"from": times[0]}, to=times[1], min_duration_ms=least, limit=3)
        assert names(found) == [name for name in in_order if name in matching]


@pytest.mark.parametrize("body", [{"turns": True}, {"q": "apple", "attribute": ["service.name=support"]}])
def test_a_longer_page_takes_no_more_queries(project, body):
    counts = []
    for traces in (range(1, 3), range(3, 20)):
        project.record(*(agent(1, f"c{trace}", question="apple", trace=trace) for trace in traces))
        search(project, **body)
        with CaptureQueriesContext(connection) as queries:
            assert len(search(project, **body)) == traces[-1]
        counts.append(sum("quotas_" not in query["sql"] for query in queries))  # those are read now and then
    assert counts[0] == counts[1] > 0
