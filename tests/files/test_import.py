import gzip
import json
from functools import partial
from pathlib import Path

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.files.samples import QUESTION, as_frames, as_json, as_lines, logs, metrics, turn
from tests.support.processes import free_port
from tests.support.spans import agent, export_request, span


@pytest.fixture
def import_(playhead, embedded, project):
    return partial(playhead, "import", url=embedded.url, key=project.ingest_key)


def stored(project, name):
    project.settle()
    [conversation] = project.conversations(external_id=name)
    return conversation


def test_every_form_is_imported_whatever_its_name_and_a_second_time_adds_nothing(import_, project):
    files = {
        "a.json": turn(11, "forms").SerializeToString() + logs(11).SerializeToString(),
        "b.pb": as_json(turn(12, "forms"), indent=2).replace("\n", "\r\n").encode("utf-16"),
        "c.txt": gzip.compress(as_lines(turn(13, "forms"), logs(13)).encode()),
        "d.gz": as_frames(logs(14), turn(14, "forms")),
    }
    for name, content in files.items():
        Path(name).write_bytes(content)

    first = import_(*files)
    conversation = stored(project, "forms")
    details = project.details(conversation)
    second = import_(*files)

    assert (first.exit_code, first.stderr, second.exit_code) == (0, "", 0)
    assert first.stdout.splitlines()[:2] == ["a.json: imported 2 spans and 1 log record.", "b.pb: imported 2 spans."]
    assert (conversation["event_count"], conversation["llm_calls"], conversation["input_tokens"]) == (8, 4, 400)
    prompts = [message for event in details if event["kind"] == "llm.call" for message in event["input_messages"] or []]
    assert prompts == [{"role": "user", "parts": [{"type": "text", "content": QUESTION}]}] * 3
    assert (stored(project, "forms"), project.details(conversation)) == (conversation, details)


def test_standard_input_is_a_file_too(import_):
    done = import_("-", stdin=gzip.compress(as_frames(turn(21, "piped"))))

    assert (done.exit_code, done.stdout) == (0, "standard input: imported 2 spans.\n")


def test_a_large_integer_arrives_with_every_digit(import_, project):
    request = ExportTraceServiceRequest.FromString(export_request([agent(1, "digits", trace=31, more={"order": 55})]))
    Path("f").write_text(as_json(request).replace('"55"', "9007199254740993"))

    import_("f")

    assert project.details(stored(project, "digits"))[0]["attributes"]["order"] == 9007199254740993


def test_broken_refused_and_partly_rejected_lines_are_named_and_the_rest_imported(import_, project):
    bad_id, bad_resource = turn(42, "broken"), json.loads(as_json(turn(43, "broken")))
    bad_id.resource_spans[0].scope_spans[0].spans[1].span_id = bytes(8)
    bad_resource["resourceSpans"][0]["resource"] = {"attributes": 7}
    lines = [as_json(turn(41, "broken")), '{"resourceSpans": [{', as_json(bad_id), "", json.dumps(bad_resource)]
    Path("f").write_text("\n".join([*lines, as_json(turn(44, "broken"))]), "utf-8")

    done = import_("f")

    assert (done.exit_code, done.stdout) == (1, "f: imported 5 spans.\n")
    cut, rejected, refused = done.stderr.splitlines()
    assert cut == "f: line 2: not valid JSON: cut short."
    assert rejected.startswith("f: line 3: 1 span left out")
    assert "span id" in rejected
    assert refused.startswith("f: line 5: 2 spans left out")
    assert "attributes must be an array" in refused
    assert stored(project, "broken")["event_count"] == 5


def test_a_partial_success_in_protobuf_is_reported(import_):
    Path("f").write_bytes(export_request([span(1, trace=51), span(0, trace=51)]))

    done = import_("f")

    assert (done.exit_code, done.stdout) == (1, "f: imported 1 span.\n")
    assert done.stderr.startswith("f: 1 span left out (")
    assert "span id" in done.stderr


def test_metrics_are_skipped_with_a_note(import_):
    Path("mixed").write_text(as_lines(metrics(), turn(61, "mixed"), metrics()), "utf-8")
    Path("only").write_bytes(metrics().SerializeToString())

    mixed, only = import_("mixed"), import_("only")

    assert (mixed.exit_code, mixed.stdout) == (0, "mixed: imported 2 spans.\n")
    assert mixed.stderr == "mixed: skipped 2 metrics. Playhead keeps traces and logs.\n"
    assert only.exit_code == 1
    assert "has no spans or log records" in only.stderr


def test_files_that_cannot_be_used_are_named_and_stop_no_other(import_):
    Path("folder").mkdir()
    Path("empty").touch()
    Path("blank").write_text("\n\n")
    Path("other").write_text('{"name": "step"}\n' * 500)
    Path("good").write_bytes(turn(71, "others").SerializeToString())

    done = import_("folder", "absent", "empty", "blank", "other", "good")

    assert (done.exit_code, done.stdout) == (1, "good: imported 2 spans.\n")
    assert done.stderr.splitlines() == [
        "folder: a folder; name the files in it, as in folder/*.",
        "absent: No such file or directory.",
        "empty: the file is empty.",
        "blank: has no spans or log records.",
        "other: lines 1 to 500: not an OTLP request: expected an object with resourceSpans or resourceLogs.",
    ]


def test_a_request_over_the_size_limit_is_split(import_, project):
    steps = [span(number, attributes={"text": "x" * 2**20}, trace=81, parent=1) for number in range(2, 67)]
    Path("f").write_bytes(export_request([agent(1, "large", trace=81), *steps]))

    done = import_("f")

    assert (done.exit_code, done.stdout) == (0, "f: imported 66 spans.\n")
    assert stored(project, "large")["event_count"] == 66


def test_wrong_settings_say_which_and_show_no_secret(import_, embedded, project):
    Path("f").write_bytes(turn(91).SerializeToString())
    advice = [
        ({"key": None}, "Set PLAYHEAD_API_KEY"),
        ({"key": "clé\nsecret"}, "Set PLAYHEAD_API_KEY"),
        ({"key": "not-the-secret"}, "refused PLAYHEAD_API_KEY. The ingest key is unknown, revoked or expired."),
        ({"key": project.api_token}, "That is an API token."),
        ({"url": f"127.0.0.1:{embedded.port}"}, "PLAYHEAD_URL must look like"),
        ({"url": f"{embedded.url}/api/v1"}, "Check PLAYHEAD_URL."),
        ({"url": f"http://me:secret@127.0.0.1:{free_port()}"}, "cannot be reached (Connection refused)"),
    ]

    for settings, message in advice:
        done = import_("f", **settings)
        assert (done.exit_code, done.stdout) == (1, "")
        assert message in done.stderr
        assert not any(secret in done.stderr for secret in ("secret", project.ingest_key, project.api_token))
