import json
import random
import re

import pytest

from playhead_server.analysis.search import bloom
from playhead_server.conversations.search import confirming, scanning
from playhead_server.storage.holdings import Shelf
from playhead_server.storage.models import Segment, SegmentFilter
from tests.support.annotations import event_id
from tests.support.searching import names, search
from tests.support.spans import agent, chat, log, span, tool


@pytest.fixture(scope="module", params=["hot", "sealed"])
def stocked(request, new_project):
    project = new_project()
    project.record(
        agent(1, "refund", "ann", question="Where is my refund?", lasts=900, more={"output.value": "It left Zürich."}),
        tool(2, arguments=json.dumps({"order": "A-1042", "note": "退款\nЗАКАЗ"}), parent=1, at=10),
        chat(3, prompt="Where is my refund?", answer='It left Zürich. Say "hi".', parent=1, at=100),
        chat(4, prompt="It left Zürich.", parent=1, at=200, lasts=500),
        agent(1, "login", "bo", question="My password is lost, where now?", trace=2, at=1000),
        tool(2, "reset", error="upstream timed out", trace=2, parent=1, at=1000),
        span(3, "audit trail", {"plan": "Gold Plus", "seats": 4711, "paid": True}, trace=2, parent=1, at=1000),
    )
    project.send_logs(log(2, "note", {"text": "walrus"}, trace=2), log(99, "note", "narwhal", trace=2))
    project.settle()
    if request.param == "sealed":
        project.seal()
    return project


@pytest.mark.parametrize(
    ("q", "expected"),
    [
        ("WHERE", ["login", "refund"]),
        ("where refund", ["refund"]),
        ("refund password", []),
        ("refun", []),
        ('"is my"', ["refund"]),
        ("a-1042 заказ 退款", ["refund"]),
        ("A-104", []),
        ('plan="gold plus" seats=4711 paid=true', ["login"]),
        ("plan=gold", []),
        ("service.name=support", ["login", "refund"]),
        ('4711 "timed out" trail walrus narwhal', ["login"]),
        (" ", ["login", "refund"]),
    ],
)
def test_everything_asked_for_must_occur(stocked, q, expected):
    assert names(stocked.conversations(q=q)) == expected


def test_text_combines_with_other_filters(stocked):
    assert names(search(stocked, q="where", user_id="ann")) == ["refund"]
    assert names(search(stocked, q="where", has_errors=True, tool="reset")) == ["login"]
    [found] = search(stocked, q="A-1042", kind="llm.call")
    assert (found["match"]["event_id"], found["match"]["snippets"][0]["event_id"]) == (event_id(4), event_id(2))


def test_a_snippet_is_readable_and_leads_to_where_the_text_first_appeared(stocked):
    [found] = search(stocked, q="zürich hi", **{"from": "2020-01-01"})

    parts = [("It left ", False), ("Zürich", True), ('. Say "', False), ("hi", True), ('".', False)]
    assert (found["match"]["event_id"], found["match"]["kind"]) == (event_id(3), "llm.call")
    assert found["match"]["snippets"] == [
        {"event_id": event_id(3), "field": "output", "parts": [{"text": t, "is_match": m} for t, m in parts]}
    ]


def test_what_was_said_is_shown_before_the_tools_on_offer(project):
    project.record(
        chat(1, more={"gen_ai.tool.definitions": '[{"name": "refund"}]'}, prompt="Hi", answer="A refund is due.")
    )
    assert search(project, q="refund")[0]["match"]["snippets"][0]["field"] == "output"


def test_a_log_record_without_its_span_still_leads_to_a_step(stocked):
    [found] = search(stocked, q="narwhal")
    assert found["match"]["event_id"] in [event["id"] for event in stocked.events(found)]


@pytest.mark.parametrize("q", ["?!", '""', "x" * 1001, " ".join(map(str, range(33)))], ids=range(4))
def test_an_unusable_query_is_refused_with_a_reason(project, q):
    answer = project.call("GET", f"/projects/{project.id}/conversations", q=q)
    assert (answer.status, "search" in answer.json()["detail"]) == (400, True)


@pytest.mark.parametrize("route", ["search", "csv"])
@pytest.mark.parametrize("body", [{"q": "guess"}, {"attribute": ["plan=gold"]}])
def test_an_analyst_cannot_test_guesses_at_payloads(project, route, body):
    path = f"/projects/{project.id}/conversations/{route}"
    assert project.call("POST", path, body, token=project.token("analyst")).status == 403


@pytest.mark.parametrize("seconds", [0, 60])
def test_it_agrees_with_a_naive_search_across_tiers_and_pages(project, monkeypatch, seconds):
    monkeypatch.setattr(scanning, "SECONDS_A_PAGE", seconds)
    monkeypatch.setattr(scanning, "BATCH", 4)
    monkeypatch.setattr(scanning, "STRETCH", 11)
    rng = random.Random(seconds)
    words = [f"{stem}{n}" for n in range(12) for stem in ("w", "é", "Я")]
    said = {f"c{n}": [] for n in range(30)}
    for turn in range(3):
        spans = []
        for n, name in enumerate(said):
            if turn == 0 or rng.random() < 0.3:
                said[name].append(rng.choices(words, [1 / rank for rank in range(1, 37)], k=4))
                text = json.dumps({"say": rng.choice(["\n", " ", ", "]).join(said[name][-1])})
                spans.append(agent(1, name, question=text, trace=100 * turn + n + 1, at=n // 3))
        project.record(*spans)
        if turn < 2:
            project.seal()

    in_order = names(project.conversations())
    phrases = [[rng.choice(texts)[1:3]] for texts in list(said.values())[:2]]
    for query in [*([[word]] for word in words[::14]), *phrases, [[words[0]], [words[4]]], [["absent"]]]:
        patterns = [re.compile(rf"\b{' '.join(phrase)}\b") for phrase in query]
        expected = [c for c in in_order if all(any(p.search(" ".join(t)) for t in said[c]) for p in patterns)]
        q = " ".join(f'"{" ".join(phrase)}"' for phrase in query).upper()
        assert names(project.conversations(q=q, limit=5)) == expected, q


def test_words_may_lie_in_different_blobs_and_follow_a_trace_that_moves(project, monkeypatch):
    monkeypatch.setattr(confirming, "_MOST_BYTES_AT_ONCE", 1)
    project.record(agent(1, "a", question="apple"), agent(2, "a", question="pear", trace=2, parent=1))
    project.seal()
    project.record(agent(1, "b", question="plum", trace=2))

    assert [names(search(project, q=q)) for q in ("pear plum", "apple", "apple pear")] == [["b"], ["a"], []]


def test_filters_spare_the_decrypting_and_go_with_their_segments(project, monkeypatch):
    for turn, word in enumerate(["apple", "pear"], start=1):
        project.record(agent(1, "c", question=word, trace=turn))
        project.seal()
    assert SegmentFilter.objects.filter(project_id=project.id).count() == 1
    assert names(search(project, q="apple pear")) == ["c"]

    monkeypatch.setattr(Shelf, "open", lambda *_: pytest.fail("A blob was opened."))
    assert search(project, q="plum cherry") == []


def test_a_blob_sealed_during_a_search_is_followed(project, monkeypatch):
    project.record(agent(1, "c", question="apple"))
    monkeypatch.setattr(confirming, "Shelf", lambda *arguments: project.seal() or Shelf(*arguments))
    assert names(search(project, q="apple")) == ["c"]


def test_a_damaged_blob_hides_only_itself(project):
    project.record(agent(1, "damaged", question="apple"))
    project.seal()
    Segment.objects.filter(project_id=project.id).update(blob=b"noise")
    project.record(agent(1, "whole", question="apple", trace=2))
    assert names(search(project, q="apple")) == ["whole"]


def test_a_filter_of_an_older_format_is_ignored_until_it_is_rebuilt(project, monkeypatch):
    monkeypatch.setattr(scanning, "BATCH", 1)
    project.record(agent(1, "old", question="apple"), agent(1, "new", trace=2, at=99))
    project.seal()
    filters = SegmentFilter.objects.filter(project_id=project.id).order_by("segment_id")
    built = list(filters.values_list("version", "bits"))
    project.record(agent(1, "newest", trace=3, at=999))
    filters = filters.filter(segment_id__in=list(filters.values_list("segment_id", flat=True)))
    project.seal()
    filters.update(version=0, bits=bytes(bloom.BLOCK_BYTES))

    assert names(search(project, q="apple")) == ["old"]
    project.seal()
    assert list(filters.values_list("version", "bits")) == built
