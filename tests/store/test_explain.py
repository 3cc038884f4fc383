import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from playhead_server.conversations.models import Trace
from playhead_server.explain import drawing, explaining, turns
from playhead_server.storage.models import Chunk
from tests.support.incidents import send_incidents, window
from tests.support.spans import span

SLOW_SEARCHES = window(10, 16) | {"kind": "query.execute", "name": "search", "min_duration_ms": 400}


@pytest.fixture(scope="module")
def troubled(new_project):
    return send_incidents(new_project())


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(explaining, "USUAL_SECONDS", 60)


def explain(project, selection):
    return project.get(f"/projects/{project.id}/explain", **selection)


def post(project, selection):
    return project.call("POST", f"/projects/{project.id}/explain", selection).json()


def named(found):
    return [f"{factor['attribute']}={factor['value']}" for factor in found["factors"]]


def test_a_slow_index_is_the_only_factor_with_its_shares_and_the_same_each_time(troubled):
    found = explain(troubled, SLOW_SEARCHES)

    # Its end users go exactly with it, and are not named.
    [factor] = found["factors"]
    assert factor["filter"] == {"attribute": ["db.namespace=kb-eu"]}
    assert (factor["share_selected"], factor["count_selected"]) == (1, found["selected"])
    assert 0.1 < factor["share_baseline"] == factor["count_baseline"] / found["baseline"] < 0.35
    assert found["selected"] == found["selected_total"] == len(troubled.conversations(**SLOW_SEARCHES))
    assert (found["note"], found["is_total_exact"]) == (None, True)
    assert post(troubled, SLOW_SEARCHES) == found


@pytest.mark.parametrize(
    ("selection", "factor", "applied"),
    [
        (window(10, 16) | {"turns": True, "min_duration_ms": 900}, "db.namespace=kb-eu", None),
        (window(10, 16) | {"min_duration_ms": 900}, "db.namespace=kb-eu", None),
        (window(25, 31) | {"status": "error"}, "tier=3", None),
        (
            window(40, 46) | {"kind": "llm.call", "min_duration_ms": 400},
            "gen_ai.request.model=gpt-4o",
            {"model": "gpt-4o"},
        ),
        (window(50, 56) | {"name": "lookup", "min_duration_ms": 400}, "service.version=1.1", {"release": "1.1"}),
    ],
)
def test_other_incidents_are_explained_by_their_cause_alone(troubled, selection, factor, applied):
    found = explain(troubled, selection)

    assert named(found) == [factor]
    assert found["factors"][0]["filter"] == (applied or {"attribute": [factor]})


@pytest.mark.parametrize(
    ("selection", "factor", "note"),
    [
        (window(10, 16) | {"name": "search"}, "db.namespace=kb-eu", "search was slower than usual"),
        (window(0, 60) | {"name": "search"}, "db.namespace=kb-eu", "search was slower than usual"),
        (window(25, 31), "tier=3", "lookup failed more than usual"),
    ],
)
def test_a_bare_window_is_explained_by_what_is_amiss_in_it(troubled, selection, factor, note):
    found = explain(troubled, selection)

    assert named(found) == [factor]
    assert note in found["note"]
    assert found["factors"] == explain(troubled, selection | found["narrowed_to"])["factors"]


@pytest.mark.parametrize(
    ("selection", "note"),
    [
        (window(33, 39), "Nothing stands out"),
        (window(33, 39) | {"name": "search", "min_duration_ms": 110}, "Nothing stands out"),
        (SLOW_SEARCHES | {"attribute": ["db.namespace=kb-eu"]}, "Nothing stands out"),
        (SLOW_SEARCHES | {"attribute": ["db.namespace=kb-us"]}, "None of the sampled steps"),
        (window(100, 110), "No step matches"),
        (window(5, 5), "No step matches"),
        ({"name": "chat gpt-4o-mini"}, "no steps of the same operation outside"),
        ({"from": "0001-01-01T00:00:00Z", "to": "9999-01-01T00:00:00Z", "name": "none"}, "No step matches"),
    ],
)
def test_it_says_why_when_it_names_nothing(troubled, selection, note):
    found = post(troubled, selection)

    assert found["factors"] == []
    assert note in found["note"]


def test_a_large_selection_is_sampled_from_slices_of_time_in_few_queries(troubled, monkeypatch):
    monkeypatch.setattr(drawing, "MAX_LISTED", 200)
    monkeypatch.setattr(drawing, "_AIM", 150)
    with CaptureQueriesContext(connection) as queries:
        found = explain(troubled, window(0, 60) | {"turns": True, "min_duration_ms": 250})

    assert (found["is_total_exact"], found["selected_total"]) == (False, pytest.approx(850, abs=50))
    assert 100 < found["selected"] < 200
    assert len(queries) < 40


def test_reading_stops_at_its_budget_with_both_sides_sampled(troubled, monkeypatch):
    monkeypatch.setattr(turns, "MAX_BYTES", 30_000)
    found = explain(troubled, SLOW_SEARCHES)

    assert 5 < found["selected"] < found["selected_total"]
    assert abs(found["baseline"] - found["selected"]) <= 1


def test_sealing_changes_nothing_and_lost_payloads_are_skipped(project):
    whole = explain(send_incidents(project, turns=400), SLOW_SEARCHES)
    chunks = list(Chunk.objects.filter(project_id=project.id))
    in_order = Trace.objects.filter(project_id=project.id).order_by("start_ns").values_list("key", flat=True)
    Chunk.objects.filter(trace_key__in=list(in_order)[::4]).update(blob=b"damaged")
    Chunk.objects.filter(trace_key__in=list(in_order)[1::4]).delete()
    damaged = explain(project, SLOW_SEARCHES)
    assert 0 < damaged["selected"] < whole["selected"]

    Chunk.objects.filter(project_id=project.id).delete()
    Chunk.objects.bulk_create(chunks)
    project.seal()
    assert not Chunk.objects.filter(project_id=project.id).exists()
    assert explain(project, SLOW_SEARCHES) == whole


def test_a_release_is_found_from_deep_inside_its_incident(project):
    for release, lasts, numbers in (("1.0", 100, range(1, 900)), ("2.0", 500, range(900, 1800))):
        sent = [span(1, trace=turn, at=turn * 3000, lasts=lasts) for turn in numbers]
        project.record(*sent, resource={"service.version": release})

    for selection in (window(80, 85), window(80, 85) | {"min_duration_ms": 300}):
        assert named(explain(project, selection)) == ["service.version=2.0"]


@pytest.mark.parametrize(
    ("key", "cause", "otherwise"),
    [
        ("app.prompt", "long-v2", "short"),
        ("thinking.budget_tokens", 32000, 1000),
        ("deployment.id", "0b9f3c1e-7a52-4c0e-9d1f-5a6b7c8d9e0f", "1b9f3c1e-7a52-4c0e-9d1f-5a6b7c8d9e0f"),
        ("feature.flags", ["a", "new-ranker"], ["a"]),
    ],
)
def test_any_short_attribute_can_be_the_cause_and_then_a_filter(project, key, cause, otherwise):
    sent = [(turn, (otherwise, 100) if turn % 3 else (cause, 900)) for turn in range(1, 91)]
    project.record(*(span(1, "step", {key: value}, trace=n, at=n * 1000, lasts=lasts) for n, (value, lasts) in sent))

    [factor] = explain(project, window(-1, 5) | {"min_duration_ms": 500})["factors"]

    assert factor["attribute"] == key
    listed = project.call("POST", f"/projects/{project.id}/conversations/search", factor["filter"]).json()
    assert len(listed["results"]) == 30
