import gzip
import json
import random
from functools import partial
from pathlib import Path

import pytest

from playhead import Client, Recording
from playhead._files import restore
from tests.files.samples import ticket
from tests.support.scripted_model import Reply, ScriptedModel
from tests.support.spans import chat, log

VERSION_1 = Path(__file__).with_name("version-1.playhead")
STORED = Reply(body=b"{}")


@pytest.fixture(scope="module")
def elsewhere(embedded):
    return embedded.project()


@pytest.fixture
def import_(playhead, embedded, elsewhere):
    return partial(playhead, "import", url=embedded.url, key=elsewhere.ingest_key)


@pytest.fixture
def export(playhead, embedded, project):
    return partial(playhead, "export", url=embedded.url, token=project.api_token)


def annotations(recording):
    kept = ("event_id", "text", "name", "value", "label", "comment", "author", "created_at")
    return [[item.get(name) for name in kept] for item in (*recording.notes, *recording.tags, *recording.scores)]


def test_a_bundle_restores_everything_elsewhere_and_only_once(export, import_, embedded, project, client, elsewhere):
    verdict = {"gen_ai.evaluation.name": "tone", "gen_ai.evaluation.score.value": 0.5}
    project.send(*ticket(501, "carried"))
    project.send_logs(log(2, "gen_ai.evaluation.result", attributes=verdict, trace=501))
    project.settle()
    client.add_note("carried", "On a step.", event_id=client.conversation("carried").steps[3].id)
    client.add_note("carried", "On it all.")
    client.add_tag("carried", "regression")
    client.add_score("carried", "feedback", 0, comment="Wrong.")
    assert export("carried", "--output", "any.name").exit_code == 0

    first, second = import_("any.name"), import_("-", stdin=gzip.compress(Path("any.name").read_bytes()))
    elsewhere.settle()

    assert first.stdout == "any.name: imported 5 spans, 1 log record, 2 notes, 1 tag and 2 scores.\n"
    assert (first.exit_code, first.stderr, second.exit_code) == (0, "", 0)
    original = client.conversation("carried")
    with Client(embedded.url, elsewhere.api_token) as there:
        for copy in (there.conversation("carried"), Recording.load("any.name")):
            assert (copy.events, annotations(copy)) == (original.events, annotations(original))


def test_a_version_1_bundle_imports(import_, elsewhere):
    assert import_(str(VERSION_1)).exit_code == 0

    [conversation] = elsewhere.conversations(external_id="version-1")
    [note] = elsewhere.every(f"/conversations/{conversation['id']}/notes")
    assert (conversation["event_count"], note["text"]) == (5, "It should retry.")


def test_resent_history_takes_little_room(project, client):
    history = [random.Random(number).randbytes(4000).hex() for number in range(30)]
    calls = [chat(number + 1, prompt="".join(history[: number + 1]), trace=511, at=number) for number in range(30)]
    project.send(*calls)
    project.settle()
    [conversation] = project.conversations(trace_id=f"{511:032x}")

    assert len(client.export(conversation["id"], "bundle")) < len("".join(history))


def test_the_format_follows_the_files_name(export, playhead, embedded, project):
    project.send(*ticket(521, "named"))
    project.settle()
    starts = {"a.json": b'{"format"', "a.md": b"# Where", "a.txt": b"Where", "a": b"\xfd7zXZ"}

    for name, start in starts.items():
        assert export("named", "--output", name).exit_code == 0
        assert Path(name).read_bytes().startswith(start)
    assert export("named").stdout_bytes == Path("a.json").read_bytes()
    replay = partial(playhead, "replay", url=embedded.url, token=project.api_token)
    assert "[4/4] llm.call" in replay("named").stdout
    assert replay("named").stdout == replay("a").stdout == replay("a.json").stdout


def test_nothing_is_sent_of_a_cut_bundle_or_a_json_export(playhead):
    Path("cut").write_bytes(VERSION_1.read_bytes()[:-8])
    Path("json").write_text('{"format":"playhead.recording","version":1}')

    with ScriptedModel() as service:
        done = playhead("import", "cut", "json", url=service.url, key="key")

    assert (done.exit_code, service.requests) == (1, [])
    assert done.stderr.splitlines() == [
        "cut: the bundle is cut short.",
        "json: a JSON export, which has no original spans; export a bundle instead.",
    ]


def test_annotations_wait_for_indexing_and_a_refused_one_costs_no_other(playhead):
    not_yet = Reply(body=b"{}", status=409, headers={"Retry-After": "0"})

    def refuse_tags(request):
        return Reply(body=b'{"detail": "Too many."}', status=400) if json.loads(request.body)["tags"] else STORED

    with ScriptedModel(STORED, not_yet, default=refuse_tags) as service:
        done = playhead("import", str(VERSION_1), url=service.url, key="key")

    assert done.exit_code == 1
    assert done.stdout.endswith("imported 5 spans, 1 note and 1 score.\n")
    assert done.stderr.endswith("one of the tags was left out (Too many).\n")


def test_many_annotations_go_in_several_requests(playhead, monkeypatch):
    monkeypatch.setattr(restore, "_BATCH_BYTES", 1)

    with ScriptedModel(default=STORED) as service:
        done = playhead("import", str(VERSION_1), url=service.url, key="key")

    assert (done.exit_code, len(service.requests)) == (0, 1 + 3)
