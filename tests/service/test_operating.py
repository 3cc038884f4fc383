"""What an operator sees of a production install. The tests share one, which the last of them stops."""

import json
import os
import re
import signal
import zlib
from contextlib import contextmanager

import grpc
import psutil
import pytest
import redis
import yaml
from celery import Celery

from playhead_server.config.jobs import JOBS
from playhead_server.config.queues import QUEUES
from tests.support.grpc_client import export_over_grpc
from tests.support.processes import kill, wait_for
from tests.support.programs import ROOT
from tests.support.relay import Relay
from tests.support.spans import agent, export_request, log, span
from tests.support.troubled_playhead import LIBRARIES
from tests.support.watched import WatchedStack

ROLES = ("serve", "worker", "scheduler")
MARK = "zebra-7731"


@pytest.fixture(scope="module")
def install(postgres, s3, tmp_path_factory):
    bucket = s3.new_bucket(versioned=True)
    with Relay(s3.port) as to_bucket, Relay(postgres.port) as to_database:
        settings = s3.settings(bucket) | {"PLAYHEAD_S3_ENDPOINT_URL": to_bucket.url, "PLAYHEAD_SEAL_AFTER_SECONDS": "0"}
        with WatchedStack(tmp_path_factory.mktemp("operating"), postgres, **settings) as stack:
            stack.bucket, stack.to_bucket, stack.to_database = bucket, to_bucket, to_database
            direct = stack.env["PLAYHEAD_DATABASE_URL"]
            stack.spawn("worker", "--concurrency=1")
            stack.spawn("scheduler")
            relayed = direct.replace(f"127.0.0.1:{postgres.port}", to_database.url.removeprefix("http://"))
            stack.env["PLAYHEAD_DATABASE_URL"] = relayed
            stack.serve()
            stack.env["PLAYHEAD_DATABASE_URL"] = direct
            for role in ROLES:
                stack.wait_until(role, "/readyz", 200, '"ok"')
            yield stack


@pytest.fixture(scope="module")
def project(install):
    return install.project(f"tenant-{MARK}")


@contextmanager
def hanging(relay):
    relay.mode = "hanging"
    try:
        yield
    finally:
        relay.mode = "open"
        relay.drop_connections()


@contextmanager
def frozen(*processes):
    for process in processes:
        os.kill(process.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for process in processes:
            os.kill(process.pid, signal.SIGCONT)


def ask_for(install, job):
    with Celery(broker=install.redis.url, set_as_current=False, fixups=[]) as app:
        app.send_task(job, queue="playhead.lifecycle", ignore_result=True)


def workers_children(install):
    """In the order of QUEUES."""
    return sorted(
        psutil.Process(install.processes["worker"].pid).children(), key=lambda one: (one.create_time(), one.pid)
    )


def index_one(project, trace):
    before = project.stats()["events"]
    project.send(agent(1, trace=trace))
    wait_for(lambda: project.stats()["events"] > before, "indexing")


def doctor(install, **settings):
    done = install.run("admin", "doctor", "--json", check=False, **settings)
    report = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0 if report["ok"] else 1, "")
    assert all(finding["mend"] for finding in report["findings"] if finding["status"] in ("fault", "warning"))
    return report["findings"]


def faults(findings):
    return [f"{finding['check']}: {finding['message']}" for finding in findings if finding["status"] == "fault"]


def test_every_job_runs_at_the_start_and_is_counted_whichever_process_ran_it(install):
    def succeeded():
        samples = install.samples("worker")
        return {one.labels["task"] for one in samples if one.name == "playhead_job_last_success_timestamp_seconds"}

    wait_for(lambda: succeeded() == {job.name for job in JOBS}, "every job")
    assert install.metric("worker", "job_failures_total") == 0
    assert install.metric("worker", "job_duration_seconds_count", task="tidy") == 1


def test_spans_are_indexed_while_tiering_hangs_on_the_bucket(install, project):
    def tier_job():
        """Its session, and when that last did anything."""
        return install.query(
            "SELECT pid, state_change FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype = 'advisory' "
            f"AND objid = {zlib.crc32(b'tier')} AND datname = current_database() AND state = 'idle' "
            "AND state_change < now() - interval '1 second'"
        )

    index_one(project, trace=1)
    ask_for(install, "seal")
    wait_for(lambda: install.query("SELECT 1 FROM storage_segment"), "sealing")
    with hanging(install.to_bucket):
        project.change(cold_after_seconds=0)
        ask_for(install, "tier")
        blocked = wait_for(tier_job, "the tier job to hang")

        index_one(project, trace=2)

        assert (len(project.conversations()), tier_job()) == (2, blocked)
        install.wait_until("serve", "/readyz", 200, "degraded")
        assert install.request("GET", "/readyz").json() == {"status": "degraded", "degraded": ["bucket"]}
        install.wait_until("worker", "/healthz", 503, "the tier job")
    install.wait_until("worker", "/healthz", 200)
    ask_for(install, "tier")
    wait_for(lambda: install.query("SELECT 1 FROM storage_segment WHERE is_cold"), "tiering")


def test_the_doctor_goes_through_everything_and_leaves_nothing_behind(install, s3):
    findings = doctor(install)

    # The tests' PostgreSQL does run that way.
    assert faults(findings) == ["database: fsync is off, so a crash can lose spans that were acknowledged."]
    passed = {finding["check"] for finding in findings if finding["status"] == "ok"}
    assert passed == {"settings", "database", "broker", "bucket", "keys", "disk", "backlog"}
    assert [key for key, _ in s3.versions(install.bucket) if not key.startswith("segments/")] == []


def test_the_doctor_names_many_faults_at_once_and_no_secret(install):
    root_key = "A" * 43 + "="
    findings = doctor(
        install,
        PLAYHEAD_S3_BUKET=MARK,
        PLAYHEAD_EMAIL_URL=f"smtp://me:{MARK}@127.0.0.1/path",
        PLAYHEAD_DATABASE_URL=install.env["PLAYHEAD_DATABASE_URL"].replace("@", f":{MARK}@")
        + "?options=-c%20synchronous_commit%3Doff",
        PLAYHEAD_REDIS_URL=install.redis.url.replace("/0", "/1"),
        PLAYHEAD_ROOT_KEY=root_key,
        AWS_SECRET_ACCESS_KEY=MARK,
    )

    expected = [
        "settings: PLAYHEAD_S3_BUKET is no setting",
        "settings: PLAYHEAD_EMAIL_URL must",
        "database: fsync is off",
        "database: synchronous_commit is off",
        *(f"broker: No worker serves the {queue} queue" for queue in QUEUES),
        "broker: No scheduler",
        "bucket: Playhead cannot list",
        "keys: The database needs the root key",
    ]
    assert [found[: len(start)] for found, start in zip(faults(findings), expected, strict=True)] == expected
    assert not any(secret in json.dumps(findings) for secret in (MARK, root_key))


def test_what_is_accepted_and_refused_is_counted(install, project):
    expected = {
        ("spans_accepted_total", ()): 3,
        ("log_records_accepted_total", ()): 1,
        ("spans_refused_total", (("reason", "invalid_spans"),)): 1,
        ("exports_refused_total", (("reason", "bad_key"),)): 1,
        ("exports_refused_total", (("reason", "undecodable"),)): 1,
        ("exports_refused_total", ()): 2,
        ("requests_total", (("route", "otlp_http"), ("status", "2xx"))): 2,
        ("requests_total", (("route", "otlp_grpc"), ("status", "4xx"))): 1,
        ("request_duration_seconds_count", (("route", "otlp_grpc"),)): 2,
    }

    def read():
        return {(name, labels): install.metric("serve", name, **dict(labels)) for name, labels in expected}

    before = read()
    assert project.export(export_request([span(1, trace=10), span(2, trace=10), span(3, trace=0)])).status == 200
    project.send_logs(log(1, "note", trace=10))
    export_over_grpc(install, project.ingest_key, export_request([span(4, trace=10)]))
    assert project.export(b"\xff").status == 400
    with pytest.raises(grpc.RpcError):
        export_over_grpc(install, "wrong", b"")

    assert {key: value - before[key] for key, value in read().items()} == expected


def test_no_log_or_metric_holds_what_was_sent_whatever_goes_wrong(install, project):
    project.send(agent(1, MARK, MARK, question=MARK, trace=20), span(2, f"noisy {MARK}", trace=20))
    refused = [
        project.export(f'{{"resourceSpans": "{MARK}"}}'.encode(), "application/json"),
        project.export(MARK.encode(), f"text/plain; charset*={MARK}''%41"),
        project.call("GET", f"/conversations/{MARK}", token=MARK, q=MARK),
        install.request("POST", "/api/v1/session", MARK.encode(), {"Host": f"{MARK}!", "Origin": MARK}),
    ]
    assert {answer.status // 100 for answer in refused} == {4}
    with pytest.raises(grpc.RpcError):
        export_over_grpc(install, project.ingest_key, MARK.encode(), method=f"/{MARK}/Export")
    assert install.probe("serve", f"/{MARK}").status_code == 404
    wait_for(lambda: install.metric("serve", "quarantined_spans") == 1, "the quarantine")
    wait_for(lambda: install.metric("worker", "job_failures_total", task="index") == 1, "the failure to be counted")

    lines = install.lines()
    assert {line["role"] for line in lines} == set(ROLES)
    assert {line["logger"] for line in lines} >= set(LIBRARIES)
    said = " ".join(line["message"] for line in lines)
    for words in ("Playhead is at", "RuntimeWarning", "A thread failed", "was ignored", "not be written", "Quarantin"):
        assert words in said
    metrics = "".join(install.probe(role, "/metrics").text for role in ROLES)
    assert MARK not in install.log.read_text()
    assert not any(private in metrics for private in (MARK, project.id, project.tenant))


def test_every_metric_and_label_that_the_alert_rules_name_is_exported(install):
    samples = [sample for role in ROLES for sample in install.samples(role)]
    [group] = yaml.safe_load((ROOT / "deploy/prometheus/alerts.yml").read_text())["groups"]
    selectors = re.findall(r"(playhead_\w+)(?:\{(.*?)\})?", " ".join(rule["expr"] for rule in group["rules"]))
    assert len(selectors) > 10

    for name, matchers in selectors:
        series = [sample.labels for sample in samples if sample.name == name]
        assert series, name
        for label, values in re.findall(r'(\w+)=~?"(.*?)"', matchers):
            # Only an embedded install has a disk.
            assert set(values.split("|")) - {"disk"} <= {labels[label] for labels in series}, name
    manual = (ROOT / "docs/deployment/operating.md").read_text()
    families = {re.sub(r"_(bucket|sum|count)$", "", sample.name) for sample in samples}
    assert [name for name in families if name.startswith("playhead_") and f"`{name}" not in manual] == []


def test_probes_answer_while_the_database_hangs(install, project):
    with hanging(install.to_database):
        public = install.request("GET", "/readyz")
        assert (public.status, public.json()["detail"]) == (503, "The database is unavailable.")
        assert [install.probe("serve", path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
    install.wait_until("serve", "/readyz", 200)


def test_without_redis_only_workers_and_the_scheduler_are_unready(install, project):
    with frozen(install.redis.process):
        assert [install.probe(role, "/readyz").status_code for role in ROLES] == [200, 503, 503]
        # It waits for Redis for longer than these processes allow, which real ones do not.
        install.wait_until("scheduler", "/healthz", 503, "the scheduler")
    install.redis.stop()
    try:
        assert [install.probe(role, "/readyz").status_code for role in ROLES] == [200, 503, 503]
        assert "redis" in install.request("GET", "/readyz").json()["degraded"]
        project.send(span(1, trace=30))
        assert install.metric("serve", "dependency_up", dependency="redis") == 0
        assert min(install.metric("serve", f"backlog_{name}") for name in ("spans", "bytes", "age_seconds")) > 0
    finally:
        install.redis.start()
    install.wait_until("scheduler", "/healthz", 200)
    project.settle()


def test_queues_that_nobody_serves_stay_short_with_two_schedulers_and_the_worker_is_seen_stuck(install, project):
    install.spawn("scheduler", name="second")
    with frozen(*workers_children(install)), redis.Redis.from_url(install.redis.url) as broker:
        install.wait_until("second", "/readyz", 200)
        looked_before = broker.info("commandstats")["cmdstat_lrange"]["calls"]
        for number in range(1, 11):
            project.send(span(number, trace=40))
        wait_for(lambda: broker.info("commandstats")["cmdstat_lrange"]["calls"] > looked_before + 40, "many requests")

        waiting = [json.loads(one)["headers"]["task"] for q in QUEUES for one in broker.lrange(f"playhead.{q}", 0, -1)]
        # Three processes ask, and may each find the queue empty at the same moment.
        assert 1 <= max(map(waiting.count, waiting)) <= 3
        assert waiting.count("judge") <= 2
        install.wait_until("worker", "/healthz", 503, "Stuck")
    project.settle()
    install.wait_until("worker", "/healthz", 200)
    assert sorted(len(project.events(one)) for one in project.conversations())[-1] == 10
    kill(install.processes.pop("second"))


def test_a_process_of_a_worker_that_dies_is_replaced(install, project):
    workers_children(install)[0].kill()

    index_one(project, trace=50)

    assert install.metric("worker", "worker_restarts_total") == 1


def test_a_worker_finishes_its_step_and_it_and_the_scheduler_exit_cleanly(install, project):
    install.spawn("worker", "--queues=index", "--concurrency=1", name="indexer")
    for role in ("worker", "scheduler"):
        install.processes[role].terminate()
    assert [install.processes[role].wait(60) for role in ("worker", "scheduler")] == [0, 0]
    indexer, before = install.processes["indexer"], project.stats()["events"]

    with install.indexing_held(project, trace=60):
        indexer.terminate()
        install.wait_until("indexer", "/readyz", 503, "stopping")

    assert (indexer.wait(60), project.stats()["events"]) == (0, before + 1)
    assert not any("killed" in line["message"] for line in install.lines())
