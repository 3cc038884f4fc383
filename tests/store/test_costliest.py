import pytest

from playhead_server.api.fields import iso_time
from playhead_server.explain import costliest
from tests.support.spans import START_NS, agent, chat, identity, span

HOUR = 3_600_000


def turn(trace, conversation, user, tokens, *, at=0, model="gpt-4o-mini"):
    placed = {"trace": trace, "at": at}
    return agent(1, conversation, user, **placed), chat(2, (tokens, 0), parent=1, model=model, **placed)


@pytest.fixture(scope="module")
def spent(new_project):
    project = new_project()
    project.record(
        *turn(1, "long", "ana", 1000),
        *turn(2, "long", "ana", 2000, at=1000),
        *turn(3, "short", "ana", 2000),
        *turn(4, "dear", "ben", 4000),
        *turn(5, "nobody's", None, 100, model="gpt-4o"),
        *turn(6, "later", "cy", 9000, at=5 * HOUR),
        *turn(7, "unpriced", "dee", 9000, model="our-own"),
    )
    return project


def ranked(project, **query):
    return project.get(f"/projects/{project.id}/costliest", to=iso_time(START_NS + HOUR * 10**6), **query)


def names(found):
    return [one["external_id"] for one in found["conversations"]], [one["user_id"] for one in found["end_users"]]


def test_those_active_in_the_range_are_ranked_by_cost(spent):
    found = ranked(spent)

    assert names(found) == (["dear", "long", "short", "nobody's"], ["ana", "ben"])
    ana = {"user_id": "ana", "conversations": 2, "input_tokens": 5000, "output_tokens": 0}
    assert found["end_users"][0] == ana | {"cost_usd": pytest.approx(0.00075)}


def test_labels_filter_unless_the_range_is_too_large_and_then_it_says_so(spent, monkeypatch):
    found = ranked(spent, model="gpt-4o")
    assert (names(found), found["ignores_labels"]) == ((["nobody's"], []), False)

    monkeypatch.setattr(costliest, "MAX_EVENTS_TO_FILTER", 3)
    assert ranked(spent, model="gpt-4o") == ranked(spent) | {"ignores_labels": True}


def test_an_analyst_sees_costs_but_nobody_by_name(spent):
    assert names(ranked(spent, token=spent.token("analyst"))) == ([None] * 4, [])


def test_a_shared_conversation_counts_for_whoever_was_named_first_in_any_order_of_arrival(project):
    project.record(*turn(2, "shared", "ben", 1000, at=5000))
    project.record(*turn(1, "shared", None, 1000))
    assert names(ranked(project)) == (["shared"], ["ben"])

    project.record(span(3, attributes=identity(user="ana"), parent=1, trace=1))
    project.seal()
    assert names(ranked(project)) == (["shared"], ["ana"])
