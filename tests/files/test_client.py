import re
from uuid import uuid4

import pytest
from click.testing import CliRunner

import playhead
from playhead._cli import main
from tests.files.samples import ticket
from tests.support.processes import free_port
from tests.support.programs import ROOT
from tests.support.scripted_model import Reply, ScriptedModel


@pytest.fixture(scope="module")
def conversation(project):
    project.send(*ticket(401, "read/me?"))
    project.settle()
    return project.conversations(external_id="read/me?")[0]


def test_a_recording_has_what_the_api_gives_and_adds_up_to_its_totals(client, project, conversation):
    recording = client.conversation(conversation["id"])
    replayer = playhead.Replayer(recording)
    frames = list(replayer.play())

    assert recording.events == project.details(conversation)
    assert recording.turns == project.every(f"/conversations/{recording.id}/turns")
    assert recording.findings == project.every(f"/conversations/{recording.id}/findings")
    assert (len(recording.events), len(frames), frames[2].event.input) == (5, 4, {"id": 12345678901234567890123})
    for total in ("input_tokens", "output_tokens", "cached_tokens", "cost_usd"):
        assert getattr(replayer.stats, total) == conversation[total]


def test_the_service_and_the_replayer_write_the_same_exports(client, conversation):
    event_id = client.conversation("read/me?").steps[2].id
    note = client.add_note("read/me?", "It should retry.", event_id=event_id)
    client.add_tag(conversation["id"], "regression")
    client.add_score(conversation["id"], "correctness", 0, label="wrong")

    replayer = playhead.Replayer(client.conversation("read/me?"))

    assert replayer.seek(note.event_id).annotations == ["It should retry."]
    for form in ("json", "text", "markdown"):
        assert getattr(replayer, f"to_{form}")() == client.export(conversation["id"], form).decode()
    assert replayer.to_bundle() == client.export(conversation["id"], "bundle")
    for expected in ("> Where is my order?", "> It should retry.", "`regression`", "- correctness = 0, wrong"):
        assert expected in replayer.to_markdown()


def test_a_senders_id_may_be_a_uuid_but_not_in_two_projects(client, project, neighbour):
    named = str(uuid4())
    project.send(*ticket(411, named))
    project.settle()
    assert client.conversation(named).conversation.external_id == named

    neighbour.send(*ticket(411, named))
    neighbour.settle()

    with pytest.raises(playhead.PlayheadError, match=r"Several projects .* in main, .* in other"):
        client.conversation(named)


def test_each_failure_has_its_own_error(embedded, project, conversation, monkeypatch):
    monkeypatch.delenv("PLAYHEAD_API_TOKEN", raising=False)
    url, token, known = embedded.url, project.api_token, conversation["id"]
    failures = [
        (url, None, known, playhead.AccessDenied, "Set PLAYHEAD_API_TOKEN"),
        (url, "wrong", known, playhead.AccessDenied, "unknown, revoked or expired"),
        (url, project.ingest_key, known, playhead.AccessDenied, "an ingest key"),
        (url, project.token("analyst"), known, playhead.AccessDenied, "role"),
        (url, token, uuid4(), playhead.NotFound, "has no conversation"),
        (url, token, "../projects", playhead.NotFound, "has no conversation"),
        (url, token, "", playhead.NotFound, "has no conversation"),
        (f"http://127.0.0.1:{free_port()}", token, known, playhead.Unavailable, "cannot be reached"),
        ("no address", token, known, playhead.PlayheadError, "must look like"),
    ]

    for address, secret, wanted, error, message in failures:
        with pytest.raises(error, match=message), playhead.Client(address, secret) as failing:
            failing.conversation(wanted)


def test_a_refused_write_gives_the_services_reason(client, conversation):
    with pytest.raises(playhead.PlayheadError, match=r"refused the score\. A score needs a value"):
        client.add_score(conversation["id"], "empty")


def test_a_read_is_tried_again_and_a_write_is_not():
    busy = Reply(body=b"{}", status=503, headers={"Retry-After": "0"})
    with ScriptedModel(busy, Reply(body=b"text"), busy) as service, playhead.Client(service.url, "token") as client:
        assert client.export(uuid4(), "text") == b"text"
        with pytest.raises(playhead.Unavailable, match="is busy"):
            client.add_note(uuid4(), "Once.")

    assert len(service.requests) == 3


def test_a_write_that_was_throttled_is_sent_again():
    throttled, saved = Reply(body=b"{}", status=429, headers={"Retry-After": "0"}), Reply(body=b'{"text": "Hi"}')
    with ScriptedModel(throttled, saved) as service, playhead.Client(service.url, "token") as client:
        assert client.add_note(uuid4(), "Hi")["text"] == "Hi"


def test_the_manuals_snippets_run_in_order(embedded, project, client, tmp_path, monkeypatch, capsys):
    manual = (ROOT / "docs/sdk/replayer.md").read_text(encoding="utf-8")
    project.send(*ticket(421, "ticket-81"))
    project.settle()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PLAYHEAD_URL", embedded.url)
    monkeypatch.setenv("PLAYHEAD_API_TOKEN", project.api_token)

    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})
    [command] = re.findall(r"```sh\nplayhead (.*?)\n```", manual)

    assert "[3/4] tool.call lookup  (BREAKPOINT; ERROR" in capsys.readouterr().out
    assert "note by" in CliRunner().invoke(main, command, catch_exceptions=False).stdout
    assert [tag.name for tag in client.conversation("ticket-81").tags] == ["regression"]
