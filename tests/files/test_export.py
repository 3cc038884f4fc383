from functools import partial
from pathlib import Path
from uuid import uuid4

import pytest
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.files.samples import as_lines, logs, turn
from tests.support.scripted_model import Reply, ScriptedModel


@pytest.fixture
def export(playhead, embedded, project):
    return partial(playhead, "export", url=embedded.url, token=project.api_token)


@pytest.fixture(scope="module")
def without_logs(project):
    project.export(turn(201, "no-logs").SerializeToString())
    project.settle()
    return project.conversations(external_id="no-logs")[0]["id"]


def test_an_export_imported_into_another_project_exports_the_same(playhead, export, embedded, project):
    def through(holder, *files):
        assert playhead("import", *files, url=embedded.url, key=holder.ingest_key).exit_code == 0
        holder.settle()
        [conversation] = holder.conversations(external_id="round-trip")
        for form in ("otlp", "otlp-logs"):
            assert export(conversation["id"], "--format", form, "--output", form, token=holder.api_token).exit_code == 0
        return Path("otlp").read_bytes(), Path("otlp-logs").read_bytes()

    Path("sent").write_text(as_lines(turn(211, "round-trip"), logs(211)), "utf-8")

    spans, records = through(project, "sent")

    assert ExportTraceServiceRequest.FromString(spans) == turn(211, "round-trip")
    assert ExportLogsServiceRequest.FromString(records) == logs(211)
    assert through(embedded.project(), "otlp", "otlp-logs") == (spans, records)


def test_without_a_file_the_export_goes_to_standard_output(export, without_logs):
    done = export(without_logs, "--format", "otlp")

    assert ExportTraceServiceRequest.FromString(done.stdout_bytes) == turn(201, "no-logs")


def test_an_empty_export_is_explained(export, without_logs):
    done = export(without_logs, "--format", "otlp-logs")

    assert (done.exit_code, done.stdout, done.stderr) == (0, "", "The conversation has no log records.\n")


def test_a_failure_says_why_and_leaves_an_earlier_file_alone(export, project, without_logs):
    Path("kept").write_text("earlier")
    to_file = ["--format", "otlp", "--output", "kept"]
    failures = [
        (export(without_logs, "--format", "pdf", "--output", "kept"), "--format"),
        (export("never-sent", *to_file), "has no conversation 'never-sent'"),
        (export(without_logs, *to_file, token=None), "Set PLAYHEAD_API_TOKEN"),
        (export(without_logs, *to_file, token=project.ingest_key), "refused PLAYHEAD_API_TOKEN"),
        (export(without_logs, *to_file, token=project.token("analyst")), "refused PLAYHEAD_API_TOKEN"),
        (export(without_logs, "--format", "otlp", "--output", "absent/f"), "absent/f cannot be written"),
    ]

    for done, message in failures:
        assert done.exit_code != 0
        assert message in done.stderr
    assert Path("kept").read_text() == "earlier"


def test_the_services_reason_for_refusing_is_passed_on(export):
    with ScriptedModel(Reply(body=b'{"detail": "It is too large."}', status=422)) as service:
        done = export(str(uuid4()), "--format", "otlp", url=service.url)

    assert (done.exit_code, done.stdout) == (1, "")
    assert done.stderr.endswith("refused the export. It is too large.\n")
