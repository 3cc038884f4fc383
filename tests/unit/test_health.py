"""Readiness checks and the doctor."""

import re
import shutil
import subprocess
import threading
from types import SimpleNamespace

import pytest

from playhead_server.config.doctor import findings, variables
from playhead_server.config.health import dependencies
from playhead_server.config.health.patience import Asker
from tests.support.processes import clean_environment
from tests.support.programs import ROOT
from tests.support.stack import PLAYHEAD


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
