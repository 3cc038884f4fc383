from urllib.parse import urlsplit

import pytest

from tests.support.spans import agent, chat, span, tool


@pytest.fixture(scope="module")
def listed(new_project):
    """Three conversations a minute apart, from 20:26:40."""
    project = new_project()
    project.record(
        agent(1, "old", "ann", trace=1),
        tool(2, "refund", trace=1, parent=1, lasts=900),
        agent(1, "middle", "bo", trace=2, at=60_000),
        tool(2, "refund", trace=2, parent=1, at=60_000, error="declined"),
        chat(3, trace=2, parent=1, at=60_050, lasts=900),
        agent(1, "new", "ann", trace=0xAB, at=120_000),
    )
    return project


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, ["new", "middle", "old"]),
        ({"user_id": "ann"}, ["new", "old"]),
        ({"user_id": "Ann"}, []),
        ({"external_id": "middle"}, ["middle"]),
        ({"trace_id": f"{0xAB:032X}"}, ["new"]),
        ({"kind": "tool.call", "user_id": "bo"}, ["middle"]),
        ({"name": "refund"}, ["middle", "old"]),
        ({"name": "refund", "min_duration_ms": 900}, ["old"]),
        ({"name": "nul\0"}, []),
        ({"status": "error"}, ["middle"]),
        ({"status": "error", "kind": "llm.call"}, []),
        ({"from": "2026-05-28T20:27:40Z", "to": "2026-05-28T20:28:40Z"}, ["middle"]),
        ({"from": "2026-05-28T22:27:41+02:00"}, ["new"]),
        ({"from": "0001-01-01", "to": "9999-12-31T23:59:59"}, ["new", "middle", "old"]),
    ],
)
def test_filters_work_alike_in_the_address_and_in_a_body(listed, filters, expected):
    searched = listed.call("POST", f"/projects/{listed.id}/conversations/search", filters).json()["results"]

    assert [found["external_id"] for found in searched] == expected
    assert listed.conversations(**filters) == searched


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("userid", "ann"),
        ("user_id", ""),
        ("limit", "0"),
        ("limit", "1001"),
        ("cursor", "nonsense"),
        ("from", "yesterday"),
        ("kind", "llm"),
        ("trace_id", "abc"),
        ("min_duration_ms", "nan"),
        ("min_duration_ms", "1e99"),
    ],
)
def test_a_bad_filter_is_named_rather_than_ignored(listed, name, value):
    answer = listed.call("GET", f"/projects/{listed.id}/conversations", **{name: value})

    assert (answer.status, answer.headers["Content-Type"]) == (400, "application/problem+json")
    assert name in answer.json()["detail"]


@pytest.mark.parametrize(
    ("body", "content_type", "status"),
    [
        (b"{", "application/json", 400),
        (b"[1]", "application/json", 400),
        (b"[" * 100_000, "application/json", 400),
        (b'{"from": 3, "kind": {}, "limit": 1e999, "min_duration_ms": [1]}', "application/json", 400),
        (b'{"min_duration_ms": 1' + b"0" * 400 + b"}", "application/json", 400),
        (b" " * (2**20 + 1), "application/json", 413),
        (b"user_id=ann", "application/x-www-form-urlencoded", 415),
    ],
    ids=range(7),
)
def test_a_bad_body_is_a_problem(listed, body, content_type, status):
    headers = {"Authorization": f"Bearer {listed.api_token}", "Content-Type": content_type}
    answer = listed.request("POST", f"/api/v1/projects/{listed.id}/conversations/search", body, headers)
    assert (answer.status, answer.json()["status"]) == (status, status)


def test_pages_cover_conversations_that_ended_at_the_same_instant(project):
    project.record(*(span(1, trace=trace) for trace in range(1, 8)))
    assert project.conversations(limit=2) == project.conversations()
    assert len(project.conversations()) == 7


def test_the_next_page_is_at_the_public_address_or_else_at_any_host_name(listed, settings_override):
    headers = {"Authorization": f"Bearer {listed.api_token}", "Host": "playhead_web:4318"}
    path = f"/api/v1/projects/{listed.id}/conversations?limit=1"

    assert listed.request("GET", path, headers=headers).json()["next"].startswith("http://playhead_web:4318/api/v1/")
    settings_override(PUBLIC_URL="https://playhead.example")
    assert listed.request("GET", path, headers=headers).json()["next"].startswith("https://playhead.example/api/v1/")


def test_the_next_page_of_a_search_keeps_its_filters_out_of_the_address(listed):
    body = {"user_id": "ann", "limit": 1}
    link = urlsplit(listed.call("POST", f"/projects/{listed.id}/conversations/search", body).json()["next"])
    second = listed.call("POST", f"{link.path}?{link.query}", body).json()

    assert "ann" not in link.query
    assert ([found["external_id"] for found in second["results"]], second["next"]) == (["old"], None)


@pytest.mark.parametrize("limit", [1, 2, 3, 4, 7])
def test_pages_of_events_cross_turns(project, limit):
    for trace, size in enumerate([3, 1, 4, 2], start=1):
        at = trace * 2000
        project.send(
            agent(1, "c", trace=trace, at=at), *(span(n, trace=trace, parent=1, at=at) for n in range(2, size + 1))
        )
    project.settle()

    [conversation] = project.conversations()
    assert project.events(conversation, limit=limit) == project.events(conversation)
    assert len(project.events(conversation)) == 10


def test_an_event_is_found_only_in_its_own_conversation(listed):
    new, middle, _ = listed.conversations()
    for event_id in (listed.events(middle)[0]["id"], "f" * 48, "nonsense"):
        assert listed.call("GET", f"/conversations/{new['id']}/events/{event_id}").status == 404


def test_the_list_and_the_detail_of_an_event_agree_even_in_a_tangle(project):
    project.record(span(1, parent=2), span(2, parent=1), span(3, parent=3), span(4, parent=9), span(5, parent=9))

    [conversation] = project.conversations()
    events = project.events(conversation)
    assert [{name: detail[name] for name in events[0]} for detail in project.details(conversation)] == events
    assert sum(event["parent_id"] is None for event in events) == 4
