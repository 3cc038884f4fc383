import json
import subprocess
import sys

import pytest
import yaml
from click.testing import CliRunner

from playhead._cli import main
from playhead_server.config.environment import SetupError, read_log_options, read_metrics_address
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
