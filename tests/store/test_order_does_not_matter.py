"""Whatever the order, grouping and repetition of spans, and whenever sealing runs, the API shows the same."""

import pytest
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st

from tests.support.effort import IS_THOROUGH
from tests.support.spans import agent, chat, identity, log, span, tool, usage

CONVERSATIONS = st.sampled_from([None, None, "red", "green", "blue"])
USERS = st.sampled_from([None, None, "ann", "bo"])
# Few values, so that ties, twins, loops and missing parents are all common.
TOKENS = st.sampled_from([None, (100, 10), (100, 10), (250, 30)])


@st.composite
def traces(draw, trace):
    size = draw(st.sampled_from([1, 1, 2, 4, 6, 7]))
    sent = []
    for number in range(1, size + 1):
        parents = [None, None, None, 99] if number == 1 else [1, 1, number - 1, draw(st.integers(1, size + 1))]
        place = {"trace": trace, "parent": draw(st.sampled_from(parents)), "at": draw(st.integers(0, 3)) * 5}
        place["error"] = draw(st.sampled_from([None, None, "failed"]))
        named, tokens, text = identity(draw(CONVERSATIONS), draw(USERS)), draw(TOKENS), f"text {trace}.{number}"
        choices = [
            chat(number, tokens, prompt=draw(st.sampled_from([None, text])), more=named, **place),
            agent(number, question=text, more=named | (usage(*tokens) if tokens else {}), **place),
            tool(number, result=text, **place),
            span(number, attributes=named, dropped_attributes_count=draw(st.integers(0, 1)), **place),
        ]
        sent.append((draw(st.sampled_from(["one", "two"])), choices[draw(st.sampled_from([0, 0, 1, 2, 3]))]))
        if draw(st.integers(0, 2)) == 0:
            said = log(
                draw(st.integers(1, size + 1)),
                "gen_ai.user.message",
                {"content": f"log {text}"},
                trace=trace,
                at=number,
                attributes=identity(draw(CONVERSATIONS), draw(USERS)),
            )
            sent.append(("logs", said))
    return sent


@st.composite
def deliveries(draw):
    spans = [sent for trace in range(1, draw(st.integers(1, 3)) + 1) for sent in draw(traces(trace))]
    shuffled = draw(st.permutations(spans + draw(st.lists(st.sampled_from(spans), max_size=5))))
    pauses = st.sampled_from(["same request", "same request", "new request", "index", "index", "seal"])
    return spans, [(sent, draw(pauses)) for sent in shuffled]


def send_together(project, spans):
    # A record that is repeated within one request is two records, so each log goes by itself.
    for record in [sent for origin, sent in spans if origin == "logs"]:
        project.send_logs(record)
    for scope in ("one", "two"):
        if group := [sent for origin, sent in spans if origin == scope]:
            project.send(*group, scope=scope)


def shown(project):
    """All that the API shows, apart from the ids that differ between projects and where the payloads now are."""
    conversations = []
    for found in project.conversations():
        summary = {name: value for name, value in found.items() if name not in ("id", "project_id", "tier")}
        turns = project.every(f"/conversations/{found['id']}/turns")
        conversations.append((turns[0]["trace_id"], summary, turns, project.events(found), project.details(found)))
    return project.stats(), sorted(conversations, key=lambda conversation: conversation[0])


@pytest.mark.timeout(3600 if IS_THOROUGH else 300)
def test_order_batching_and_repetition_do_not_change_the_result(new_project, backend):
    # Each database gets examples of its own. None is shrunk, which would take many minutes at a second an example.
    @seed(2 if backend else 1)
    @settings(max_examples=200 if IS_THOROUGH else 10, phases=[Phase.generate])
    @given(deliveries())
    def check(delivery):
        assert_same_as_at_once(new_project, delivery)

    check()


def assert_same_as_at_once(new_project, delivery):
    spans, schedule = delivery
    at_once, piecemeal = new_project(), new_project()
    send_together(at_once, spans)
    at_once.settle()

    request, ids_on_the_way = [], set()
    for sent, pause in [*schedule, (schedule[0][0], "index")]:
        request.append(sent)
        if pause != "same request":
            send_together(piecemeal, request)
            request = []
        if pause in ("index", "seal"):
            piecemeal.settle()
            ids_on_the_way |= {found["id"] for found in piecemeal.conversations()}
        if pause == "seal":
            piecemeal.seal()

    stats, conversations = shown(piecemeal)
    assert (stats, conversations) == shown(at_once)
    assert (stats["events"], stats["quarantined"]) == (sum(origin != "logs" for origin, _ in spans), 0)
    final_ids = {found["id"] for found in piecemeal.conversations()}
    assert {piecemeal.get(f"/conversations/{former}")["id"] for former in ids_on_the_way} == final_ids
