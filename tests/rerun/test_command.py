"""`playhead rerun`, with the agent in processes of its own."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from datetime import datetime

import pytest
from click.testing import CliRunner

import playhead
from playhead._cli import main
from tests.rerun import agents, tools
from tests.rerun.lab import Lab, python
from tests.rerun.replies import ANSWER, asking_for
from tests.support.processes import kill, wait_for
from tests.support.programs import ROOT
from tests.support.scripted_model import Reply
from tests.support.stack import PLAYHEAD, Stack

WAITING = python("waiting_agent")


@contextmanager
def started(lab, *arguments, **settings):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    options = {"cwd": ROOT, "env": lab.environment(**settings), "text": True, "start_new_session": True}
    with subprocess.Popen([PLAYHEAD, "rerun", "--json", *arguments], **pipes, **options) as process:
        try:
            yield process
        finally:
            kill(process)


def ended(process):
    output, errors = process.communicate("\n", timeout=60)
    return process.returncode, json.loads(output.splitlines()[-1]), errors


def test_an_exact_rerun_needs_neither_the_model_nor_an_ingest_key(lab):
    command = python("agents", "anthropic")
    parent, printed = lab.record_command(*command, replies=[asking_for(), ANSWER])
    name = lab.project.get(f"/conversations/{parent}")["external_id"]
    lab.model.__exit__()

    done = lab.rerun_command(name, "--label", "As it was", "--", *command, CONVERSATION=name, PLAYHEAD_API_KEY="")

    assert (done.returncode, done.stdout.splitlines()[0]) == (0, printed), done.stderr
    assert "Calls: 3 recorded, 0 edited, 0 live." in done.stderr
    branch = lab.project.get(f"/conversations/{done.result['branch']}")
    assert (branch["branch"]["parent_id"], branch["branch"]["label"], branch["cost_usd"]) == (parent, "As it was", 0)
    assert {event["provenance"] for event in lab.project.events(branch)} == {"recorded"}
    assert lab.effects() == []


def test_a_changed_prompt_ends_an_agent_that_swallows_everything(lab):
    parent, _ = lab.record_command(*WAITING, replies=[ANSWER])

    script = ("sh", "-c", '"$@"; echo "next line" >> "$EFFECTS"', "sh", *WAITING)

    done = lab.rerun_command(parent, "--", *script, PROMPT="Be \x1b[31mthorough.")

    assert (done.returncode, done.result["status"], done.result["problem"]["code"]) == (3, "stopped", "diverged")
    assert "The nearest recorded call is step 4 (chat gpt-4o-mini):\nmessages[0].content\n" in done.stderr
    assert "\x1b" not in done.stderr
    assert (lab.effects(), lab.model.requests) == ([], [])
    assert [(step["name"], step["status"], step["provenance"]) for step in lab.steps(done.result["branch"])] == [
        ("agent", "error", "recorded"),
        ("weather", "ok", "recorded"),
        ("with_openai", "error", "recorded"),
        ("Stopped before chat", "error", "recorded"),
    ]


def test_a_killed_service_stops_the_run_before_its_live_call(model, tmp_path):
    with Stack(tmp_path) as service:
        lab = Lab(service.start(), service.project(), model, tmp_path)
        parent, _ = lab.record_command(*WAITING, replies=[ANSWER])

        with started(lab, parent, "--edit", '2={"sky": "snow"}', "--", *WAITING) as process:
            assert process.stdout.readline() == "waiting\n"
            service.kill()
            status, result, errors = ended(process)

    assert (status, result["problem"]["code"]) == (3, "lost_connection")
    assert "The connection to the Playhead service was lost." in errors
    assert (lab.effects(), model.requests) == ([], [])


def test_a_program_steers_an_armed_run_at_its_pauses(lab):
    parent, _ = lab.record(agents.with_openai, asking_for(), ANSWER)
    steps = [call["id"] for call in lab.calls(parent)]
    armed = lab.project.call("POST", f"/conversations/{parent}/experiments", {"pauses": steps}).json()
    other_messages = [{"role": "user", "content": "Say hello."}]
    decisions = [{"action": "keep"}, {"action": "edit", "output": {"sky": "snow"}}]
    decisions.append({"action": "edit", "input": other_messages})
    arguments = ("--launch", armed["launch_code"], "--url", lab.service.url, "--", *python("agents", "openai"))
    no_credentials = dict.fromkeys(("PLAYHEAD_URL", "PLAYHEAD_API_KEY", "PLAYHEAD_API_TOKEN"), "")
    lab.model.script(Reply("Busy.", status=429, headers={"retry-after-ms": "1"}), "Hello.")
    shown = []

    def undecided():
        return [pause for pause in lab.project.every(f"/experiments/{armed['id']}/pauses") if not pause["decision"]]

    with started(lab, *arguments, **no_credentials) as process:
        for decision in decisions:
            shown += wait_for(undecided, "a pause")
            assert lab.project.call("POST", f"/pauses/{shown[-1]['id']}/decision", decision).status == 200
        status, result, errors = ended(process)

    assert (status, result["is_combined"]) == (0, True), errors
    assert [(pause["event_id"], pause["will_run_live"]) for pause in shown] == list(zip(steps, [0, 0, 1], strict=True))
    assert (shown[1]["input"], shown[1]["output"]) == ({"city": "Oslo"}, {"sky": "fog", "degrees": 7})
    assert "snow" in shown[2]["input"]["messages"][-1]["content"]
    assert [request.json["messages"] for request in lab.model.requests] == [other_messages] * 2
    assert lab.calls(result["branch"])[-1]["cost_usd"] > 0
    decided = lab.project.every(f"/experiments/{armed['id']}/pauses")[1]["decided_at"]
    assert datetime.fromisoformat(lab.calls(result["branch"])[1]["start_time"]) > datetime.fromisoformat(decided)
    assert "The launch code has been used." in CliRunner().invoke(main, ["rerun", *arguments]).stderr


@pytest.mark.parametrize("how", ["cancel", "SIGTERM", "SIGKILL"])
def test_an_agent_does_not_outlive_its_run(lab, how):
    parent, _ = lab.record(lambda: tools.weather("Oslo"))

    with started(lab, parent, "--", *WAITING) as process:
        assert process.stdout.readline() == "waiting\n"
        [experiment] = lab.project.every(f"/conversations/{parent}/experiments")
        if how == "cancel":
            lab.project.call("POST", f"/experiments/{experiment['id']}/cancel")
        else:
            process.send_signal(getattr(signal, how))
        # The pipe closes once the agent is gone too.
        errors = process.stderr.read()

        if how == "SIGKILL":
            assert "no longer there" in errors
        else:
            assert process.wait() == 130
            assert lab.project.get(f"/experiments/{experiment['id']}")["status"] == "cancelled"


def test_the_processes_of_one_command_share_the_recording_even_without_the_start_up_hook(lab):
    parent, _ = lab.record(lambda: [tools.book("taxi"), tools.book("taxi")])
    program = "import sys; sys.path.insert(0, '.'); from tests.rerun import tools; print(tools.book('taxi'))"
    twice = ("sh", "-c", '"$0" -c "$1"; "$0" -I -c "$1"; exit 7', sys.executable, program)

    done = lab.rerun_command(parent, "--edit", '2="no taxi"', "--", *twice)

    assert done.stdout.splitlines()[:2] == ["booked taxi", "no taxi"]
    assert (done.returncode, done.result["status"], lab.effects()) == (7, "failed", [])


def test_a_python_without_playhead_may_launch_but_may_not_call_a_model(lab, tmp_path):
    parent, _ = lab.record(lambda: tools.book("taxi"))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    command = (tmp_path / "bare/bin/python", "-c")

    idle, eager = (lab.rerun_command(parent, "--", *command, program) for program in ("pass", "import openai"))

    assert (idle.returncode, idle.result["problem"]["code"]) == (3, "not_joined")
    assert eager.returncode == 3
    assert "imports openai but cannot import playhead" in eager.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--edit", "2=snow"], "Text needs quotes of its own"),
        (["--edit", "2=NaN"], "JSON has no NaN"),
        (["--edit", "2"], "Give each step once"),
        (["--edit", "2=@missing.json"], "missing.json: No such file"),
        (["--edit", "9=1"], "Give a number from 1 to 3"),
        (["--edit", "1=1"], "Step 1 (agent) is no call, so it cannot be changed. These can: 2 (weather), 3 (book)."),
        (["--edit", "2=1", "--skip", "2"], "two changes for step 2 (weather)"),
        (["--model", "other"], "--model goes with --resend"),
    ],
)
def test_a_mistake_is_explained_and_arms_nothing(lab, arguments, message):
    parent, _ = lab.record(playhead.trace_agent(lambda: (tools.weather("Oslo"), tools.book("taxi")), name="agent"))

    done = CliRunner().invoke(main, ["rerun", parent, *arguments, "--", "true"], catch_exceptions=False)

    assert done.exit_code in (1, 2)
    assert message in done.stderr
    assert lab.project.every(f"/conversations/{parent}/experiments") == []
