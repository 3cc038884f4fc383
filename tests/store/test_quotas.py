"""Quotas, by a clock that moves only when it is told to."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from google.rpc.status_pb2 import Status

from playhead_server.ingest import allowance, inbox
from playhead_server.ingest.errors import TooFast
from playhead_server.lifecycle.erasure.progress import erase_due
from playhead_server.lifecycle.retention.expiring import expire_due
from playhead_server.quotas import throttle
from playhead_server.quotas.measuring import BYTES_AN_EVENT, measure_due
from tests.support.annotations import Teammate
from tests.support.erasing import ask, turn
from tests.support.operating import Operator
from tests.support.spans import export_request, span

_traces = count(1000)


class Clock:
    def __init__(self):
        self.now = time.time()

    def __call__(self):
        return self.now


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = Clock()
    for module, name in ((allowance, "time"), (allowance, "monotonic"), (throttle, "time")):
        monkeypatch.setattr(module, name, clock)
    return clock


@pytest.fixture
def operator():
    return Operator()


def offer(project, spans=1):
    trace = next(_traces)
    return project.export(export_request([span(number + 1, trace=trace) for number in range(spans)]))


def usage(project):
    return project.get(f"/tenants/{project.tenant}/quotas")["usage"]


def measure(clock):
    list(measure_due(timezone.now(), everything=True))
    clock.now += 1


def ping(project, times):
    return [project.call("GET", "/roles").status for _ in range(times)]


def test_by_default_only_the_backlog_and_the_api_are_limited(project):
    assert project.get(f"/tenants/{project.tenant}/quotas")["quotas"] == {
        "ingest_spans_per_second": None,
        "backlog_bytes": 2**31,
        "storage_bytes": None,
        "api_requests_per_second": 1000,
    }


def test_without_a_quota_a_request_asks_the_database_nothing_about_them(project):
    offer(project), ping(project, 1)
    with CaptureQueriesContext(connection) as queries:
        assert (offer(project).status, ping(project, 20)) == (200, [200] * 20)
    assert [query["sql"] for query in queries if "quotas_" in query["sql"]] == []


def test_a_batch_larger_than_the_bucket_gets_in_and_the_next_waits_for_it(project, new_project, operator, clock):
    operator.set_quotas(project, ingest_spans_per_second=2)
    assert offer(project, 2 * allowance.BURST_SECONDS + 41).status == 200

    refusal = offer(project)
    assert (refusal.status, refusal.headers["Retry-After"], refusal.headers["RateLimit-Reset"]) == (503, "3", "21")
    assert "2 spans a second" in Status.FromString(refusal.body).message
    assert offer(new_project(project.tenant_slug, "sibling")).status == 503
    assert offer(new_project()).status == 200
    clock.now += 20
    assert offer(project).headers["Retry-After"] == "1"
    clock.now += 1
    assert offer(project).status == 200

    ingest = project.get(f"/projects/{project.id}/ingest")
    assert [(row["code"], row["count"]) for row in ingest["refusals"]] == [("ingest_rate", 2)]
    assert ingest["backlog"]["spans"] == 162
    assert project.get(f"/projects/{project.id}/quota-warnings")["refused_for"] == ["ingest_rate"]


def test_processes_that_race_share_one_bucket(project, operator):
    operator.set_quotas(project, ingest_spans_per_second=1)
    # Each has read the bucket while it was full.
    processes = [allowance._read.__wrapped__(project.tenant, 0) for _ in range(8)]

    def is_let_in(own):
        try:
            with transaction.atomic():
                own.charge(25)
        except TooFast:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(8) as threads:
        assert sum(threads.map(is_let_in, processes)) == 3


def test_what_was_not_stored_is_not_paid_for(project, operator, clock, monkeypatch):
    operator.set_quotas(project, ingest_spans_per_second=1)
    with monkeypatch.context() as broken:
        broken.setattr(inbox.bulk, "insert", lambda _: 1 / 0)
        assert offer(project, 100).status == 503
    clock.now += 1
    assert offer(project, 100).status == 200


def test_raising_the_rate_lets_a_sender_in_at_once(project, operator, clock):
    operator.set_quotas(project, ingest_spans_per_second=1)
    assert [offer(project, 200).status, offer(project).status] == [200, 503]
    operator.set_quotas(project, ingest_spans_per_second=100)
    clock.now += 1
    assert offer(project).status == 200


def test_a_tenants_own_backlog_quota_outranks_the_default(project, new_project, operator, settings_override):
    settings_override(MAX_BACKLOG_BYTES=0)
    operator.set_quotas(project, backlog_bytes=10**6)
    assert (offer(project).status, offer(new_project()).status) == (200, 503)


def test_storage_counts_every_tier_the_index_and_the_backlog(project, new_project, clock):
    new_project().record(*turn(1, "theirs", "eve", "Not ours"))
    project.record(*turn(1, "cold", "ann", "First"))
    project.tier()
    project.record(*turn(2, "warm", "ann", "Second"))
    project.seal()
    project.record(*turn(3, "hot", "ann", "Third"))
    offer(project)
    measure(clock)

    tiers, used = project.get(f"/projects/{project.id}/storage"), usage(project)
    parts = [tiers[name]["stored_bytes"] for name in ("hot", "warm", "cold")]
    parts += [used["backlog_bytes"], project.stats()["events"] * BYTES_AN_EVENT]
    assert all(parts)
    assert used["storage_bytes"] == sum(parts)


@pytest.mark.parametrize("way_out", ["erasure", "retention"])
def test_a_full_tenant_is_refused_until_it_makes_room(project, operator, clock, way_out):
    project.record(*turn(1, "only", "ann", "Hello"))
    measure(clock)
    operator.set_quotas(project, storage_bytes=usage(project)["storage_bytes"])

    refusal = offer(project)
    assert (refusal.status, "RateLimit-Reset" in refusal.headers) == (503, False)
    assert project.get(f"/projects/{project.id}/quota-warnings") == {"refused_for": ["storage"], "storage_share": 1}

    if way_out == "erasure":
        ask(project, user_id="ann")
        list(erase_due())
    else:
        assert project.call("PATCH", f"/tenants/{project.tenant}", {"retention_seconds": 0}).status == 200
        list(expire_due(timezone.now()))
    list(measure_due(timezone.now()))
    clock.now += 1
    assert offer(project).status == 200


def test_a_tenants_tokens_share_a_rate_that_leaves_its_browsers_alone(project, new_project, operator, clock):
    second, admin = project.token("viewer"), Teammate(project, "admin")
    operator.set_quotas(project, api_requests_per_second=2)
    clock.now += 2

    assert ping(project, 25).count(200) == 2 * throttle.BURST_SECONDS + 1
    refusal = project.call("GET", "/roles", token=second)
    assert (refusal.status, refusal.headers["Retry-After"]) == (429, "1")
    assert "2 requests a second" in refusal.json()["detail"]
    assert (ping(new_project(), 1), offer(project).status) == ([200], 200)
    assert admin.call("GET", f"/tenants/{project.tenant}/quotas").json()["usage"]["refused_for"] == ["api_rate"]
    clock.now += 1
    assert ping(project, 3) == [200, 200, 429]


def test_another_process_hears_what_this_one_has_let_through(project, operator, monkeypatch):
    operator.set_quotas(project, api_requests_per_second=2)
    assert ping(project, 20) == [200] * 20
    monkeypatch.setattr(throttle, "_allowances", throttle.Recent(10))
    assert ping(project, 2) == [200, 429]


def test_a_clock_that_is_set_back_locks_nobody_out(project, clock):
    ping(project, 1)
    clock.now -= 3600
    assert ping(project, 1) == [200]


def test_a_browser_is_no_way_around_the_rate(project, operator, monkeypatch):
    monkeypatch.setattr(throttle, "LEAST_FOR_A_BROWSER", 2)
    operator.set_quotas(project, api_requests_per_second=1)
    member = Teammate(project)
    assert [member.call("GET", "/roles").status_code for _ in range(25)].count(200) == 20
