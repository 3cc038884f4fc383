"""Exact and edited reruns, with the real client libraries."""

import asyncio
import json
from functools import partial

import pytest
from langchain_core.tools import tool

import playhead
from tests.rerun import agents
from tests.rerun.replies import ANSWER, asking_for
from tests.rerun.tools import book, effect, weather
from tests.support.failing import assert_weighs, contains, outcome_on
from tests.support.scripted_model import Reply

AGENTS = {
    "chat": agents.with_openai,
    "chat stream": partial(agents.with_openai, stream=True),
    "responses": agents.with_responses,
    "responses stream": partial(agents.with_responses, stream=True),
    "anthropic": agents.with_anthropic,
    "anthropic stream": partial(agents.with_anthropic, stream=True),
    "langgraph": agents.with_langgraph,
    "mcp": agents.with_mcp,
}


@pytest.mark.parametrize("name", AGENTS)
def test_an_edited_tool_result_goes_to_a_live_model_and_an_exact_rerun_needs_no_model(lab, name):
    agent = partial(agents.run, AGENTS[name])
    parent, _ = lab.record(agent, asking_for(), ANSWER)
    assert lab.recorded_effects == ["weather Oslo"]
    before = lab.project.get(f"/conversations/{parent}"), lab.steps(parent)

    lab.model.script("Yes, and boots.")
    with playhead.rerun(parent, edits={lab.id_of(parent, "weather"): {"sky": "snow"}}) as edited:
        assert agent() == "Yes, and boots."

    assert lab.provenance(edited.branch) == ["recorded", "edited", "live"]
    [request] = lab.model.requests
    assert b"snow" in request.body
    assert b"fog" not in request.body

    lab.model.__exit__()
    with playhead.rerun(parent) as exact:
        assert agent() == ANSWER
    with playhead.rerun(edited.branch) as again:
        assert agent() == "Yes, and boots."

    assert {step["provenance"] for run in (exact, again) for step in lab.steps(run.branch)} == {"recorded"}
    assert (exact.status, exact.counts) == ("finished", {"recorded": 3, "edited": 0, "live": 0})
    assert [call["output"] for call in lab.calls(exact.branch)] == [call["output"] for call in lab.calls(parent)]
    assert lab.effects() == []
    assert (lab.project.get(f"/conversations/{parent}"), lab.steps(parent)) == before


@pytest.mark.parametrize("name", [name for name in AGENTS if name != "mcp"])
def test_an_edited_answer_may_call_another_tool_which_runs_only_if_it_is_allowed(lab, name):
    agent = partial(agents.run, AGENTS[name])
    parent, _ = lab.record(agent, asking_for(), ANSWER)
    edits = {lab.id_of(parent, "chat"): {"text": "", "tool_calls": [{"name": "book", "arguments": {"what": "taxi"}}]}}

    with pytest.raises(playhead.RerunStopped, match="--allow-live book"), playhead.rerun(parent, edits=edits):
        agent()
    assert (lab.effects(), lab.model.requests) == ([], [])

    lab.model.script("Booked.")
    with playhead.rerun(parent, edits=edits, allow_live="b*") as run:
        assert agent() == "Booked."
    assert lab.provenance(run.branch) == ["edited", "live", "live"]
    assert lab.effects() == ["book taxi"]


def test_only_live_calls_cost_anything(lab):
    parent, _ = lab.record(agents.with_openai, asking_for(), ANSWER)

    lab.model.script("Boots.")
    with playhead.rerun(parent, edits={3: {"sky": "snow"}}) as run:
        agents.with_openai()

    whole, branch = (lab.project.get(f"/conversations/{one}")["cost_usd"] for one in (parent, run.branch))
    assert branch == pytest.approx(whole / 2)
    assert branch > 0


@pytest.mark.parametrize("name", ["chat", "langgraph"])
def test_holding_only_the_tools_shows_a_new_prompt_the_old_data(lab, monkeypatch, name):
    parent, _ = lab.record(AGENTS[name], asking_for(), ANSWER)
    monkeypatch.setenv("PROMPT", "Be thorough.")

    lab.model.script(asking_for(), asking_for(), "Fog, twice.")
    with playhead.rerun(parent, hold="tools", allow_live="*") as run:
        assert AGENTS[name]() == "Fog, twice."

    assert lab.provenance(run.branch) == ["live", "recorded", "live", "recorded", "live"]
    assert lab.model.requests[-1].body.count(b"fog") == 2
    assert lab.effects() == []


@pytest.mark.parametrize("name", ["chat", "anthropic stream", "langgraph"])
def test_a_changed_prompt_stops_the_run_whatever_the_client_makes_of_the_exception(lab, monkeypatch, name):
    parent, _ = lab.record(AGENTS[name], asking_for(), ANSWER)
    monkeypatch.setenv("PROMPT", "Be thorough.")

    with pytest.raises(playhead.RerunStopped) as stopped, playhead.rerun(parent) as run:
        AGENTS[name]()

    assert '  - recorded: "Be brief."\n  + now:      "Be thorough."' in str(stopped.value)
    assert (run.status, lab.calls(run.branch), lab.model.requests) == ("stopped", [], [])


def test_refusals_retries_and_broken_streams_happen_again(lab):
    def agent():
        seen = [agents.with_openai()]
        for stream in (False, True):
            try:
                agents.with_openai(f"Streamed: {stream}", stream=stream)
            except Exception as error:
                seen.append(repr(error))
        return seen

    busy = Reply("Busy.", status=429, headers={"retry-after-ms": "1"})
    parent, seen = lab.record(agent, busy, ANSWER, Reply("No.", status=400), Reply("Cut short", break_off=True))

    with playhead.rerun(parent) as run:
        assert agent() == seen

    assert [call["status"] for call in lab.calls(run.branch)] == ["error", "ok", "error", "error"]
    assert lab.model.requests == []


def test_a_later_edit_of_a_model_call_applies_although_an_earlier_edit_changed_that_call(lab):
    parent, _ = lab.record(agents.with_openai, asking_for(), ANSWER)

    with playhead.rerun(parent, edits={3: {"sky": "snow"}, 4: "Stay in."}) as run:
        assert agents.with_openai() == "Stay in."

    assert lab.provenance(run.branch) == ["recorded", "edited", "edited"]
    assert lab.project.get(f"/conversations/{run.branch}")["branch"]["is_combined"]


def test_several_turns_are_driven_again_from_the_recorded_inputs(lab):
    def talk(questions):
        history = []
        return [agents.with_openai(question, history=history) for question in questions]

    questions = ["Hello?", agents.QUESTION, "Thanks!"]
    parent, answers = lab.record(partial(talk, questions), "Hi.", asking_for(), ANSWER, "Bye.")
    assert playhead.recorded_inputs() == []

    with playhead.rerun(parent) as run:
        assert run.inputs == playhead.recorded_inputs() == questions
        assert [given["question"] for given in playhead.recorded_inputs(arguments=True)] == questions
        assert talk(run.inputs) == answers

    assert lab.project.get(f"/conversations/{run.branch}")["trace_count"] == 3


def test_a_recorded_input_is_the_argument_that_the_model_got(lab):
    @playhead.trace_agent
    def turn(q, tone):
        return agents.with_anthropic.__wrapped__(q)

    parent, _ = lab.record(lambda: turn("yes", "warm and brief"), "Good.")

    with playhead.rerun(parent) as run:
        assert run.inputs == ["yes"]
        turn("yes", "warm and brief")


def test_a_task_that_outlives_the_block_makes_no_call(lab):
    @tool
    def notify() -> None:
        """Tell the customer."""
        effect("notify")

    calls = [partial(book, "taxi"), partial(notify.invoke, {}), partial(agents.with_openai.__wrapped__, "Hello?")]
    parent, _ = lab.record(lambda: [weather("Oslo"), *(call() for call in calls)], "Hi.")

    async def agent():
        with playhead.rerun(parent):
            weather("Oslo")
            tasks = [asyncio.create_task(asyncio.to_thread(call)) for call in calls]
        return await asyncio.gather(*tasks, return_exceptions=True)

    errors = asyncio.run(agent())

    assert [type(error.__cause__ or error) for error in errors] == [playhead.RerunStopped] * 3
    assert (lab.effects(), lab.model.requests) == ([], [])
    assert book("bus") == "booked bus"


def test_without_a_span_around_the_agent_a_turn_is_still_one_input(lab):
    parent, _ = lab.record(agents.with_anthropic.__wrapped__, asking_for(), ANSWER)

    with playhead.rerun(parent) as run:
        assert [agents.with_anthropic.__wrapped__(question) for question in run.inputs] == [ANSWER]


def test_a_date_in_the_prompt_matches_and_says_so_but_an_edited_date_is_not_overlooked(lab, monkeypatch):
    monkeypatch.setenv("PROMPT", "It is 2026-03-01T10:00:00Z.")
    parent, _ = lab.record(agents.with_openai, asking_for("book", what="2026-03-02"), ANSWER)
    monkeypatch.setenv("PROMPT", "It is 2026-04-09T17:30:12Z.")

    lab.model.script("A day later.")
    with playhead.rerun(parent, edits={3: "booked 2026-03-03"}) as run:
        assert agents.with_openai() == "A day later."

    assert [call["attributes"].get("playhead.rerun.match") for call in lab.calls(run.branch)] == ["masked", None, None]


def test_a_masked_recording_is_matched_after_masking_and_its_stream_is_written_anew(lab):
    playhead.configure(tracer_provider=lab.provider, mask=lambda _, text: text.replace("Oslo", "[city]"))
    parent, _ = lab.record(AGENTS["chat stream"], asking_for(), "Fog in Oslo.")

    with playhead.rerun(parent):
        assert AGENTS["chat stream"]() == "Fog in [city]."

    assert (lab.effects(), lab.model.requests) == ([], [])


@pytest.mark.parametrize("name", ["chat stream", "responses"])
def test_resending_compares_each_model_call_and_the_agent_still_gets_the_recorded_answer(lab, name):
    agent = partial(agents.run, AGENTS[name])
    parent, _ = lab.record(agent, asking_for(), ANSWER)

    lab.model.script(asking_for(), asking_for(city="Bergen"), ANSWER, Reply("No.", status=400))
    with playhead.rerun(parent, resend=2, model="gpt-4.1-mini") as run:
        assert agent() == ANSWER

    found = [
        (one.step, one.tries, one.differing, [each["code"] for each in one.divergences]) for one in run.comparisons
    ]
    assert found == [(2, 2, 1, ["other_arguments"]), (4, 2, 1, ["failed"])]
    assert {json.loads(request.body)["model"] for request in lab.model.requests} == {"gpt-4.1-mini"}
    assert lab.provenance(run.branch).count("live") == 4
    with playhead.rerun(run.branch):
        assert agent() == ANSWER


def test_requests_that_no_recording_has_do_not_go_out(lab):
    import httpx
    import openai

    parent, _ = lab.record(agents.with_openai, ANSWER)
    attempts = {
        "--allow-live embeddings": lambda: openai.OpenAI(max_retries=0).embeddings.create(model="small", input="fog"),
        "not in the recording": lambda: httpx.post(f"{lab.model.url}/v1/chat/completions", json={"messages": []}),
        "--allow-live generateContent": lambda: httpx.post(f"{lab.model.url}/v1beta/models/gemini:generateContent"),
    }

    for message, attempt in attempts.items():
        with pytest.raises(playhead.RerunStopped, match=message), playhead.rerun(parent):
            attempt()
    hosted = {"model": "any", "input": "Pay.", "tools": [{"type": "mcp", "server_label": "bank"}]}
    with pytest.raises(playhead.RerunStopped, match="--allow-live bank"), playhead.rerun(parent, hold="tools"):
        openai.OpenAI(max_retries=0).responses.create(**hosted)

    assert lab.model.requests == []


def test_predicates_count_served_calls_at_their_recorded_cost_and_compared_ones_not_at_all(lab):
    parent, _ = lab.record(agents.with_openai, asking_for(), ANSWER)
    lab.model.script("Another answer.", Reply("Busy.", status=400))
    with playhead.rerun(parent, resend=1) as compared:
        agents.with_openai()
    with playhead.rerun(parent, edits={lab.id_of(parent, "chat", 1): {"text": "No."}}) as edited:
        agents.with_openai()

    called = {"type": "tool_called", "name": "weather", "arguments": {"city": "Oslo"}}
    short = {"type": "max_steps", "count": len(lab.steps(parent))}
    assert (len(lab.model.requests), len(lab.steps(compared.branch))) == (2, short["count"] + 2)
    assert outcome_on(lab.project, compared.branch, contains(ANSWER), called, short, {"type": "no_error"}) == "pass"
    assert outcome_on(lab.project, edited.branch, contains("No."), called) == "pass"
    for run in (compared, edited):
        assert_weighs(lab.project, run.branch, like=parent)
