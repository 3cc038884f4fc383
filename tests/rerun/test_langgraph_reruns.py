"""Forks and plain reruns of LangGraph graphs, with real checkpointers and stores."""

import sys

import pytest

from tests.integrations.harness import run_program
from tests.support.failing import contains, outcome_on

CALLS = ("llm.call", "tool.call", "memory.read", "memory.write", "memory.delete")


class Reruns:
    def __init__(self, project, seen):
        self.project, self.seen = project, seen

    def get(self, run, path, side="branch"):
        assert "stopped" not in run, run["stopped"]
        return self.project.every(f"/conversations/{run[side]}/{path}")

    def calls(self, run):
        events = self.get(run, "events")
        return [(one["name"], one["provenance"]) for one in events if one["kind"] in CALLS and not one["folded_into"]]

    def chat(self, run, side="branch"):
        turns = [turn for turn in self.get(run, "chat", side) if turn["answer"] and turn["question"]]
        return [turn[part]["parts"][0]["content"] for turn in turns for part in ("question", "answer")]

    def last_state(self, run):
        last = self.get(run, "checkpoints")[-1]
        return self.project.get(f"/conversations/{run['branch']}/checkpoints/{last['id']}")["state"]


@pytest.fixture(scope="module")
def reruns(service, project, tmp_path_factory, postgres):
    settings = {
        "PLAYHEAD_API_TOKEN": project.api_token,
        "EFFECTS": str(tmp_path_factory.mktemp("graph-reruns") / "effects"),
        "TRIPS_POSTGRES_URL": postgres.new_database(),
    }
    return Reruns(project, run_program("tests.rerun.graphs.rerun_graphs", service.url, project.ingest_key, **settings))


def chat_about(sky):
    return ["Book me a trip to Oslo. How is the weather?", f"Expect {sky}.", "What shall I wear?", f"Dress for {sky}."]


@pytest.mark.parametrize("saver", ["memory", "sqlite", "postgres"])
def test_a_fork_takes_the_edit_through_later_turns_and_leaves_the_thread_alone(reruns, saver):
    fork = reruns.seen[saver]["fork"]
    first, *tools, second, third = reruns.calls(fork)

    assert (first[1], second[1], third[1]) == ("recorded", "live", "live")
    assert sorted(tools) == [("book", "recorded"), ("forecast", "edited")]
    assert (reruns.chat(fork), reruns.chat(fork, "parent")) == (chat_about("snow"), chat_about("fog"))
    assert (fork["effects"], fork["requests"], fork["told"]) == ([], 2, "")
    assert reruns.seen[saver]["is_untouched"]


def test_predicates_read_a_forks_last_answer_and_checkpoint(reruns):
    fork = reruns.seen["memory"]["fork"]
    state = {"type": "state_equals", "path": "messages.-1.content", "value": "Dress for snow."}
    answer = [contains("Dress for snow."), {"type": "output_lacks", "value": "Expect snow."}]

    assert outcome_on(reruns.project, fork["branch"], state, *answer, {"type": "tool_called", "name": "book"}) == "pass"
    assert outcome_on(reruns.project, fork["branch"], state | {"value": "Dress for fog."}).startswith("fail")


@pytest.mark.parametrize("saver", ["memory", "sqlite", "postgres"])
def test_a_command_finds_its_thread_as_the_recording_did(reruns, saver):
    command = reruns.seen[saver]["command"]

    assert reruns.calls(command) == [("chat scripted", "recorded")]
    assert (command["result"], command["requests"]) == (["Dress for fog."], 0)
    assert [message["content"] for message in reruns.last_state(command)["messages"][-3:]] == [
        "I like rain.",
        "What shall I pack?",
        "Dress for fog.",
    ]


def test_a_branch_has_the_turns_before_its_fork_and_can_be_forked_in_them(reruns):
    first, second, exact = (reruns.seen["again"][name] for name in ("first", "second", "exact"))

    assert reruns.chat(first) == [*chat_about("fog")[:3], "Wear a hat."]
    assert [provenance for _, provenance in reruns.calls(first)] == ["recorded"] * 4 + ["edited"]
    assert len(reruns.get(first, "checkpoints")) == len(reruns.get(first, "checkpoints", "parent"))
    assert reruns.chat(second) == chat_about("hail")
    assert (exact["result"], exact["requests"], exact["effects"]) == (chat_about("hail")[1::2], 0, [])


def test_the_command_line_forks_at_a_checkpoint_and_only_the_model_after_it_is_live(reruns, lab):
    parent = reruns.seen["for_the_command_line"]
    checkpoints = lab.project.every(f"/conversations/{parent}/checkpoints")
    before_the_tools = next(one["id"] for one in checkpoints if "tools" in one["next"])
    lab.model.script("Take a lamp.", "A warm coat.")
    app = ("--app", "tests/rerun/graphs/trips.py:opened")

    done = lab.rerun_command(parent, *app, "--checkpoint", before_the_tools, "--hold", "tools")

    assert (done.returncode, lab.effects(), "from its start" in done.stderr) == (0, [], False), done.stderr
    assert lab.provenance(done.result["branch"]) == ["recorded"] * 3 + ["live"] * 2
    assert reruns.chat(done.result)[1::2] == ["Take a lamp.", "A warm coat."]


def test_a_command_is_told_that_it_did_not_start_from_the_plans_checkpoint(reruns, lab):
    parent = reruns.seen["for_the_command_line"]
    plan = {"checkpoint_id": lab.project.every(f"/conversations/{parent}/checkpoints")[2]["id"]}
    armed = lab.project.call("POST", f"/conversations/{parent}/experiments", plan).json()
    program = "import playhead\n@playhead.trace_tool\ndef forecast(city): pass\nforecast('Oslo')"

    done = lab.rerun_command("--launch", armed["launch_code"], "--", sys.executable, "-c", program)

    assert "The agent ran from its start, and not from the plan's checkpoint." in done.stderr


def test_a_fork_within_a_subgraph_does_not_run_its_siblings(reruns):
    first, second = reruns.seen["subgraphs"].values()

    assert first["effects"] == ["research", "look", "later", "sum_up"]
    assert reruns.last_state(first)["notes"][-1] == "sum_up: look: snow in Oslo"
    assert second["effects"] == ["errands", "hotel", "sum_up"]
    assert {"hotel: sold out", "sum_up: look: snow in Oslo"} < set(reruns.last_state(second)["notes"])
    assert reruns.calls(second) == [("forecast", "recorded"), ("book", "edited")]


def test_a_subgraph_keeps_what_it_knew_from_earlier_turns(reruns):
    fork = reruns.seen["a_subgraph_that_remembers"]

    assert reruns.last_state(fork)["notes"] == ["fog in Oslo", "count: 0", "snow", "count: 0", "count: 1"]


def test_a_state_that_cannot_be_restored_is_run_from_the_start(reruns):
    fork, other = reruns.seen["not_forkable"].values()

    assert "run from the start" in fork["told"]
    assert "Undeclared" in fork["told"]
    assert (fork["effects"], reruns.last_state(fork)["notes"]) == (["plan"], ["plan: done", "snow"])
    assert "ran another graph, with the nodes hide, look, plan" in other["stopped"]


def test_later_turns_answer_interrupts_and_update_the_state_again(reruns):
    notes = reruns.last_state(reruns.seen["interrupts"])["notes"]

    assert notes == ["look: snow", "ask: yes", "by hand", "hotel: booked a room"]


def test_the_chat_has_what_a_paused_graph_asked(reruns):
    asking, waiting, ending = reruns.get(reruns.seen["interrupts"], "chat", "parent")[:3]

    assert [turn["paused"] for turn in (asking, waiting, ending)] == [True, True, False]
    assert (asking["answer"]["parts"][0]["content"], waiting["answer"]) == ("Go?", None)


def test_a_tool_that_interrupts_is_held_on_both_sides_of_the_pause(reruns):
    exact, fork = reruns.seen["a_tool_that_asks"].values()

    assert (exact.get("stopped"), exact["result"]) == (None, [{"amount": 5}, "Expect a yes."])
    assert reruns.last_state(fork)["messages"][-1]["content"] == "Expect a no."
    assert exact["effects"] + fork["effects"] == []


def test_a_store_is_read_from_the_recording_and_never_written(reruns):
    exact, edited, left = reruns.seen["stores"].values()

    assert (exact.get("stopped"), exact["result"]) == (None, ["fog in Oslo", ["ann"]])
    assert reruns.calls(edited) == [
        ("store.get", "recorded"),
        ("forecast", "edited"),
        ("store.put", "live"),
        ("store.delete", "recorded"),
        ("store.search", "live"),
        ("store.list_namespaces", "live"),
    ]
    assert (edited["result"], left) == (["snow", ["ann"]], [{"city": "Rome"}])


def test_a_store_that_queues_its_operations_is_held_too(reruns):
    exact, afterwards = reruns.seen["an_async_store"].values()

    assert reruns.calls(exact) == [("store.get", "recorded"), ("store.put", "recorded")]
    assert (exact["result"], afterwards) == (None, 1)


def test_an_instrumented_graph_forks_as_well(reruns):
    fork = reruns.seen["instrumented"]

    assert reruns.chat(fork) == chat_about("snow")
    assert sorted(provenance for _, provenance in reruns.calls(fork)) == ["edited", *["live"] * 2, *["recorded"] * 2]
    assert (fork["effects"], fork["requests"], fork["told"]) == ([], 2, "")
