import gzip
import json
import os
from unittest import mock

import playhead
from playhead_server.gateway.upstreams import parse_upstreams
from tests.manual.reader import follows
from tests.support.processes import wait_for
from tests.support.spans import agent, log, logs_request, tool

JSON_SPAN = {
    "traceId": f"{1:032x}",
    "spanId": f"{1:016x}",
    "name": "turn",
    "attributes": [{"key": "session.id", "value": {"stringValue": "ticket-81"}}],
}
STOCK_EXPORTER = """
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

provider = TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter()))
attributes = {"session.id": "ticket-81", **{f"message.{number}": "Hello" for number in range(500)}}
provider.get_tracer("agent").start_span("turn", attributes=attributes).end()
"""


@follows("docs/connecting/README.md")
def test_a_stock_exporter_sends_a_long_span_whole(reader, project):
    reader.shell()
    reader.python(STOCK_EXPORTER)
    project.settle()

    [conversation] = project.conversations()
    assert (conversation["external_id"], conversation["gaps"]) == ("ticket-81", [])


@follows("docs/connecting/gateway.md")
def test_a_client_is_recorded_through_the_gateway(reader, project):
    reader.shell()
    assert set(parse_upstreams(reader.env["PLAYHEAD_GATEWAY_UPSTREAMS"])) == {"openai", "anthropic"}

    # In this process, where other tests have paid for importing both clients.
    with mock.patch.dict(os.environ, reader.env | {"ANTHROPIC_API_KEY": "test"}, clear=True):
        exec(reader.take("python"), {})

    [conversation] = wait_for(project.conversations, "the call's recording")
    assert (conversation["external_id"], conversation["llm_calls"]) == ("ticket-81", 1)


@follows("docs/connecting/files.md")
def test_files_go_in_and_come_out(reader, project):
    request = {"resourceSpans": [{"scopeSpans": [{"spans": [JSON_SPAN]}]}]}
    (reader.folder / "traces.jsonl.gz").write_bytes(gzip.compress(json.dumps(request).encode()))
    (reader.folder / "logs.pb").write_bytes(logs_request([log(1, "note", "Hello")]))
    reader.shell()
    project.settle()

    assert reader.shell().startswith("# ")
    assert playhead.Recording.load(reader.folder / "ticket-81.playhead").conversation.external_id == "ticket-81"


@follows("docs/api.md")
def test_the_api_leads_from_a_project_to_its_steps(reader, project, ticket):
    assert reader.shell() == ""
    assert [one["id"] for one in reader.api()["results"]] == [project.id]
    assert [one["id"] for one in reader.api()["results"]] == [ticket["id"]]
    assert [one["kind"] for one in reader.api()["results"]] == ["agent.run", "llm.call"]


@follows("docs/commands.md")
def test_commands_list_their_options(reader):
    assert "--hold" in reader.shell()


@follows("docs/replay/notes.md")
def test_bad_feedback_is_given_and_found(reader, ticket):
    assert reader.api()["comment"] == "Quoted the old refund policy."
    assert [one["id"] for one in reader.api()["results"]] == [ticket["id"]]


@follows("docs/dashboards/search.md")
def test_a_search_finds_only_what_matches(reader, project, ticket):
    asking = agent(1, "ticket-82", question="A refund, please.", more={"db.namespace": "kb-eu"}, trace=2)
    project.send(asking, tool(2, parent=1, trace=2, error="It timed out."))
    project.settle()

    assert [one["external_id"] for one in reader.api()["results"]] == ["ticket-82"]


@follows("docs/dashboards/alerts.md")
def test_a_destination_and_a_rule_are_added(reader, project, model):
    reader.env["WEBHOOK_URL"] = f"{model.url}/hook"
    destination = reader.env["DESTINATION"] = reader.api()["id"]
    reader.api()

    [rule] = project.every(f"/projects/{project.id}/alert-rules")
    assert (rule["metric"], rule["destination_ids"]) == ("p95_ms", [destination])
