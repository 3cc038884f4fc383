import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.manual.reader import follows
from tests.support.branching import arm, branches, step_of
from tests.support.processes import wait_for
from tests.support.programs import ROOT

FOG, SNOW = 'The sky: {"sky": "fog"}', 'The sky: {"sky": "snow"}'


@pytest.fixture
def recorded(reader, project):
    shutil.copy(Path(__file__).with_name("weather_agent.py"), reader.folder / "agent.py")
    assert FOG in reader.run("python", "agent.py")
    project.settle()
    [conversation] = project.conversations()
    reader.env["CONVERSATION"] = conversation["id"]
    return conversation


def arm_snow(project, conversation, **plan):
    edit = {"event_id": step_of(project, conversation, "tool.call"), "action": "edit", "output": {"sky": "snow"}}
    return arm(project, conversation, edits=[edit], **plan)


@follows("docs/branching/README.md")
def test_an_armed_experiment_runs_with_only_its_code(reader, project, recorded):
    reader.env = {name: value for name, value in reader.env.items() if not name.startswith("PLAYHEAD_")}
    reader.env["LAUNCH_CODE"] = arm_snow(project, recorded)["launch_code"]

    assert SNOW in reader.shell()


@follows("docs/branching/runner.md")
def test_a_runner_takes_an_experiment(reader, project, recorded):
    with reader.in_another_terminal() as (_, log):
        [runner] = wait_for(lambda: project.every(f"/projects/{project.id}/runners"), "the runner")
        arm_snow(project, recorded, runner_id=runner["id"])
        wait_for(lambda: SNOW in log.read_text(), "the agent's answer")


@follows("docs/branching/rerun.md")
def test_reruns_from_a_terminal_and_from_python(reader, project, recorded, model):
    asked_before = len(model.requests)
    assert reader.shell().splitlines() == [FOG, SNOW, FOG]
    assert len(model.requests) - asked_before == 0 + 1 + 2

    turns, blocks, in_python = (reader.take("python") for _ in range(3))
    readers_own = """
import io, sys
from datetime import datetime
from types import SimpleNamespace
import playhead
from agent import answer
playhead.configure()
sys.stdin = io.StringIO("And tomorrow?")
question, key, fact = "Is it foggy?", "city", "Oslo"
index = SimpleNamespace(search=lambda question, top_k: ["Fog is common."])
store = SimpleNamespace(put=lambda key, fact: None)
"""
    printed = reader.python("\n".join([readers_own, turns, blocks, "print(hits)", in_python])).splitlines()

    assert printed[:2] == [FOG, "['Fog is common.']"]
    assert "'edited': 1" in printed[2]
    project.settle()
    assert len(branches(project)) == 4


@follows("docs/branching/api.md")
def test_an_experiment_is_armed_and_steered(reader, project, recorded):
    tool_call = reader.env["EVENT"] = step_of(project, recorded, "tool.call")
    assert tool_call in json.dumps(reader.api()["steps"])
    armed = reader.api()
    reader.env |= {"EXPERIMENT": armed["id"], "LAUNCH_CODE": armed["launch_code"]}

    with reader.in_another_terminal() as (run, log):
        wait_for(lambda: project.every(f"/experiments/{armed['id']}/pauses"), "the pause")
        [pause] = reader.api()["results"]
        assert pause["decision"] is None
        reader.env["PAUSE"] = pause["id"]
        reader.api()
        assert run.wait(120) == 0
    assert SNOW in log.read_text()


@follows("docs/branching/failures.md")
def test_a_failure_is_marked_and_verified(reader, recorded):
    reader.env["FAILURE"] = reader.api()["id"]
    agent = reader.folder / "agent.py"
    agent.write_text(agent.read_text().replace('"fog"', '"clear for 30 days"'))

    assert json.loads(reader.shell().splitlines()[-1])["status"] == "verified"


@follows("docs/branching/one-call-again.md")
def test_one_call_is_sent_again(reader, project, ticket, model):
    reader.env["EVENT"] = step_of(project, ticket, "llm.call")

    assert [one["divergences"][0]["code"] for one in reader.api()["tries"]] == ["other_tool"] * 3
    assert model.requests[-1].json["model"] == "gpt-4o"


@follows("docs/branching/langgraph.md")
def test_a_graph_is_recorded_and_forked(reader, project):
    reader.save_as("agent.py")
    reader.run("python", "agent.py")
    project.settle()
    reader.shell()
    project.settle()

    [branch] = branches(project)
    assert "The sky: snow" in json.dumps(project.details({"id": branch})[-1]["output_messages"])


@follows("docs/branching/mcp.md")
def test_the_clients_settings_start_a_server_that_reads_the_project(reader, project):
    server = json.loads(reader.take("json"))["mcpServers"]["playhead"]
    reader.env = {name: value for name, value in reader.env.items() if not name.startswith("PLAYHEAD_")}
    reader.env |= {name: value.replace("pht_...", project.api_token) for name, value in server["env"].items()}

    assert project.id in json.dumps(call_mcp_tool(reader, [server["command"], *server["args"]], "list_projects"))


def call_mcp_tool(reader, command, name):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "manual", "version": "1"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=reader.folder, env=reader.env, **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"] if "id" in message else None

        send(id=1, method="initialize", params=hello)
        send(method="notifications/initialized")
        return send(id=2, method="tools/call", params={"name": name, "arguments": {}})


@follows("examples/README.md")
def test_the_example_agent_is_recorded_and_rerun(reader, project):
    (reader.folder / "examples").symlink_to(ROOT / "examples")
    said, _, last_line = reader.shell().rpartition("Recorded as ")
    project.settle()
    reader.env["CONVERSATION"] = last_line.partition(".")[0]

    assert "Glimmer head torch" in said
    assert reader.shell() == said
