import ast
from xml.etree import ElementTree

import pytest

import playhead
from tests.rerun import agents
from tests.rerun.lab import Lab, python
from tests.rerun.quotes import AGENT, command, failed, now
from tests.rerun.replies import ANSWER, asking_for
from tests.support.programs import ROOT

AWKWARD = 'It says """hi""" \\N{x} {failure}\n\x1b[31m<&> \u202e'


def verified(lab, *arguments, **fields):
    failure = failed(lab, **fields)
    assert command("verify", failure["id"], *arguments, "--", *AGENT, FIXED="1").exit_code == 0
    return failure


def saved(conversation, folder):
    (folder / "proof.playhead").write_bytes(playhead.Client().export(conversation, "bundle"))
    return folder / "proof.playhead"


def test_a_written_test_keeps_the_services_text_as_text_and_is_never_written_over(lab, tmp_path):
    failure = verified(lab, "--exit-code", validator={"type": "command"}, expected=AWKWARD)
    arguments = ("regression", "new", failure["id"], "--name", "delivery", "--check", "true", "--", *AGENT)

    assert command(*arguments, folder=tmp_path).stdout == "tests/regressions/test_delivery.py\n"

    module = ast.parse((tmp_path / "tests/regressions/test_delivery.py").read_text())
    docstring, call = module.body[-1].body
    assert docstring.value.value == f"Expected: {now(lab, failure)['expected']}"
    assert ast.unparse(call) == (
        "playhead.run_regression(FAILURE, [sys.executable, '-m', 'tests.rerun.quote_agent'], check=['true'], cwd=ROOT)"
    )
    assert "is there already" in command(*arguments, folder=tmp_path).stderr


def test_a_test_needs_a_proof(lab, tmp_path):
    failure = failed(lab)

    assert "has no proof yet" in command("regression", "new", failure["id"], "--", *AGENT, folder=tmp_path).stderr
    with pytest.raises(playhead.PlayheadError, match="proof"):
        playhead.run_regression(failure["id"], AGENT, cwd=ROOT)
    assert "has no such tests" in command("regression", "run", folder=tmp_path).stderr


def test_one_command_runs_every_verified_failure_of_a_project(lab, service, tmp_path, monkeypatch):
    own = Lab(service, service.project(), lab.model, tmp_path)
    for name, value in own.settings.items():
        monkeypatch.setenv(name, value)
    playhead.configure(tracer_provider=lab.provider)
    regressing = verified(own, expected=AWKWARD)
    verified(own, validator={"type": "no_error"})
    verified(own, "--exit-code", validator=None)
    failed(own)

    done = command("regression", "run", "--junit", tmp_path / "out/junit.xml", "--", *AGENT)

    [suite] = ElementTree.parse(tmp_path / "out/junit.xml").getroot()
    assert [[one.tag for one in case] for case in suite] == [["failure"], [], ["skipped"]]
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["3", "1", "0", "1"]
    assert (done.exit_code, now(own, regressing)["has_regressed"]) == (1, True)


def test_a_replay_needs_no_service_no_model_and_no_key(lab, tmp_path, monkeypatch):
    conversation, _ = lab.record(agents.with_openai, asking_for(), ANSWER)
    bundle, events = saved(conversation, tmp_path), lab.project.get(f"/projects/{lab.project.id}/stats")["events"]
    for name in ("PLAYHEAD_API_KEY", "PLAYHEAD_API_TOKEN", "OPENAI_API_KEY"):
        monkeypatch.delenv(name)

    playhead.replay_regression(bundle, python("agents", "openai"), cwd=ROOT)

    assert (lab.effects(), lab.model.requests) == ([], [])
    assert lab.project.get(f"/projects/{lab.project.id}/stats")["events"] == events


def test_a_replay_fails_on_another_answer_and_on_a_call_that_is_left_out(lab, tmp_path, monkeypatch):
    bundle = saved(failed(lab)["conversation_id"], tmp_path)
    monkeypatch.setenv("FIXED", "1")
    one_call = "from tests.rerun.quote_agent import tool; tool('price')()"

    with pytest.raises(AssertionError, match=r'(?s)answers differ.*recorded: "Sold out.".*now: +"We can deliver."'):
        playhead.replay_regression(bundle, AGENT, cwd=ROOT)
    playhead.replay_regression(bundle, AGENT, cwd=ROOT, compare_outputs=False)
    with pytest.raises(AssertionError, match=r"never made the call of step 3 \(tax\)"):
        playhead.replay_regression(bundle, [AGENT[0], "-c", one_call], cwd=ROOT)
    with pytest.raises(ValueError, match="a list of words"):
        playhead.replay_regression(bundle, "python agent.py")
