"""The example agent's overlapping documents, fixed by the commands of docs/branching/verification.md."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from tests.rerun.repositories import commit_all
from tests.support.programs import ROOT

PATH = (ROOT / "docs/branching/verification.md").read_text().partition("## The whole path")[2].partition("\n## ")[0]
BLOCKS = re.findall(r"```(sh|python)\n(.*?)```", PATH, re.DOTALL)


def results_in(junit):
    cases = ElementTree.parse(junit).iter("testcase")
    return {case.get("name"): next((one.get("message") for one in case), "passed") for case in cases}


def test_the_path_ends_in_tests_that_fail_again_without_the_fix(lab, tmp_path):
    checkout = tmp_path / "checkout"
    shutil.copytree(ROOT / "examples", checkout / "examples", ignore=shutil.ignore_patterns("__pycache__"))
    revision, blocks = commit_all(checkout), iter(BLOCKS)
    settings = lab.environment(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    settings["PATH"] = f"{Path(sys.executable).parent}:{settings['PATH']}"

    def next_step(status=0):
        language, code = next(blocks)
        command = ["sh", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(command, cwd=checkout, env=settings, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def failure(route=""):
        return lab.project.get(f"/failures/{settings['FAILURE']}{route}")

    recorded = next_step()
    assert "Sale items are final" in recorded
    settings["CONVERSATION"] = re.search(r"Recorded as (\S+)\.", recorded)[1]
    lab.project.settle()
    settings["FAILURE"] = next_step().strip()
    assert failure()["original"]["outcome"] == "fail"

    assert "Passes when this result is replaced: step 4 (search_help_centre)." in next_step()
    assert (failure()["status"], failure()["proofs"]) == ("open", [])

    next_step()
    verified = next_step()
    [proof] = failure()["proofs"]
    assert f"Proof {proof['id']}" in verified
    assert (failure()["status"], proof["revision"], proof["is_dirty"]) == ("verified", revision, True)
    assert (proof["inputs"], proof["validator"]) == ("same", failure()["validator"])
    assert {step["provenance"] for step in lab.steps(proof["conversation_id"])} == {"live"}

    next_step()
    assert results_in(checkout / "regressions.xml") == dict.fromkeys(
        ["test_sale_items", "test_replay_sale_items"], "passed"
    )
    assert not failure()["has_regressed"]

    next_step(status=1)
    results = results_in(checkout / "regressions.xml")
    assert "Expected: The agent says that sale items can be returned." in results["test_sale_items"]
    assert "The replay left its recording." in results["test_replay_sale_items"]
    assert (failure()["has_regressed"], failure()["proofs"]) == (True, [proof])
    assert [(run["purpose"], run["result"]["outcome"]) for run in failure("/runs")["results"]] == [
        ("regression", "fail"),
        ("regression", "pass"),
        ("verification", "pass"),
        ("experiment", "pass"),
    ]
    assert next(blocks, None) is None
