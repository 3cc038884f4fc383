import json
import re
import shutil
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
import yaml
from click.testing import CliRunner

from playhead._cli import main
from playhead_server.config.doctor import findings, variables
from playhead_server.config.environment import SetupError, read_log_options, read_metrics_address
from playhead_server.config.health import dependencies
from playhead_server.config.health.patience import Asker
from playhead_server.config.queues import QUEUES
from playhead_server.config.workers.supervisor import share_out
from playhead_server.monitoring.requests import route_class
from tests.support.processes import clean_environment
from tests.support.programs import ROOT, need_promtool
from tests.support.stack import PLAYHEAD

RULES = ROOT / "deploy/prometheus"


def test_promtool_accepts_the_rules_and_sees_each_of_them_fire():
    for arguments in (["check", "rules", "--lint-fatal", "alerts.yml"], ["test", "rules", "alerts.test.yml"]):
        done = subprocess.run([need_promtool(), *arguments], cwd=RULES, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    [group] = yaml.safe_load((RULES / "alerts.yml").read_text())["groups"]
    tests = yaml.safe_load((RULES / "alerts.test.yml").read_text())["tests"]
    fired = {case["alertname"] for test in tests for case in test["alert_rule_test"] if case.get("exp_alerts")}
    assert fired == {rule["alert"] for rule in group["rules"]}


def test_each_queue_has_a_process_to_itself_and_the_rest_are_shared():
    assert share_out(QUEUES, 2) == [["index"], ["lifecycle"], ["alerts"], QUEUES]
    assert share_out(["index"], 3) == [["index"]] * 3


def test_an_unknown_queue_is_refused_by_name():
    done = CliRunner().invoke(main, ["worker", "--queues", "index,tiers"])
    assert (done.exit_code, "no queue 'tiers'" in done.output) == (2, True)


def test_help_imports_nothing_heavy():
    script = "import sys, playhead._cli as c; c.main(['worker', '--help'], standalone_mode=False); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"django", "celery", "prometheus_client"}.isdisjoint(imported.split())


def test_with_json_logs_a_refusal_to_start_is_json():
    environment = clean_environment(PLAYHEAD_LOG_FORMAT="json", PLAYHEAD_DRAIN_SECONDS="soon")
    done = subprocess.run([PLAYHEAD, "scheduler"], env=environment, capture_output=True, text=True)
    line = json.loads(done.stderr)
    assert (done.returncode, line["level"], line["role"]) == (1, "critical", "scheduler")
    assert line["message"].startswith("PLAYHEAD_DRAIN_SECONDS must be")


@pytest.mark.parametrize(
    ("name", "value"),
    [("LOG_FORMAT", "xml"), ("LOG_LEVEL", "loud"), *(("METRICS_ADDRESS", bad) for bad in ("9464", "a:0", "::1:80"))],
)
def test_a_wrong_setting_is_refused_by_name(monkeypatch, name, value):
    monkeypatch.setenv(f"PLAYHEAD_{name}", value)
    with pytest.raises(SetupError, match=name):
        read_log_options(), read_metrics_address()


def test_any_address_falls_into_one_of_a_few_classes():
    paths = ["//v1/logs", "/api/public/otel/v1/traces", "/api/v1/projects/7", "/gateway/x", "/readyz", "/readyz/x"]
    assert [route_class(path) for path in paths] == ["otlp_http", "otlp_http", "api", "gateway", "probe", "page"]


def test_a_question_that_hangs_is_asked_once_however_many_give_up_on_it():
    answered, asked = threading.Event(), []
    asker = Asker("test", lambda: (asked.append(1), answered.wait())[1], fresh_seconds=3600)
    for _ in range(5):
        with pytest.raises(TimeoutError):
            asker.ask()(0.01)
    answered.set()
    assert (asker.ask()(60), asked) == (True, [1])


def test_a_full_disk_is_not_ready(monkeypatch):
    # An earlier module may have left this process connected to PostgreSQL.
    monkeypatch.setattr("playhead_server.db.room.is_postgres", lambda: False)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=4096))
    assert dependencies.check_disk() == "The disk is full."


def test_a_check_that_hangs_or_crashes_is_a_fault_and_keeps_what_it_had_found(monkeypatch):
    monkeypatch.setattr(findings, "PATIENCE_SECONDS", 1)
    over = threading.Event()

    def hangs():
        yield findings.ok("So far.")
        over.wait()

    def crashes():
        yield findings.ok("So far.")
        raise ValueError("hunter2")

    found = findings.run_checks({"hangs": hangs, "crashes": crashes})
    over.set()

    assert [[finding.status for finding in each] for each in found.values()] == [["ok", "fault"]] * 2
    assert "hunter2" not in repr(found)


def test_the_doctor_knows_every_setting():
    source = (ROOT / "backend/playhead_server/config/environment.py").read_text()
    read = set(re.findall(r'\b_(?:text|count|url)\(\s*"(\w+)"', source))
    documented = set(re.findall(r"`PLAYHEAD_(\w*[A-Z])`", (ROOT / "docs/settings.md").read_text()))
    assert len(read) > 20
    assert (read | documented) - variables.KNOWN == set()


def test_the_doctor_makes_nothing_where_there_is_no_install_and_minds_only_its_own_variables(tmp_path):
    from_kubernetes = {
        "PLAYHEAD_WEB_SERVICE_HOST": "x",
        "PLAYHEAD_WEB_PORT": "tcp://x",
        "PLAYHEAD_PORT_80_TCP_ADDR": "x",
    }
    environment = clean_environment(PLAYHEAD_DATA_DIR=str(tmp_path / "data"), PLAYHEAD_COLOUR="red", **from_kubernetes)

    done = subprocess.run([PLAYHEAD, "admin", "doctor"], env=environment, capture_output=True, text=True)

    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert re.findall(r"(\w+) +settings +(\w+) is no setting", done.stdout) == [("warning", "PLAYHEAD_COLOUR")]
    assert "There is no database at" in done.stdout
