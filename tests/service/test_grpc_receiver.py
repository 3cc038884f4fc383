import grpc
import pytest
from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter as GrpcExporter
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter as HttpExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

from tests.support.grpc_client import export_over_grpc
from tests.support.spans import chat, export_request, log, logs_request, span

MIB = 1024 * 1024


@pytest.mark.parametrize("protocol", ["grpc", "http"])
def test_the_stock_exporters_are_understood(server, project, protocol):
    headers = {"authorization": f"Bearer {project.ingest_key}"}
    exporter = (
        GrpcExporter(f"http://127.0.0.1:{server.grpc_port}", headers=headers, compression=grpc.Compression.Gzip)
        if protocol == "grpc"
        else HttpExporter(f"{server.url}/v1/traces", headers=headers, compression=Compression.Gzip)
    )
    provider = TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    tracer = provider.get_tracer("stock")

    with tracer.start_as_current_span("run", attributes={"session.id": protocol}), tracer.start_span("child"):
        pass
    provider.shutdown()
    project.settle()

    [conversation] = project.conversations(external_id=protocol)
    assert [event["name"] for event in project.events(conversation)] == ["run", "child"]


def test_a_request_over_grpcs_usual_limit_is_a_partial_success_like_any_other(server, project):
    body = export_request([span(1, attributes={"text": "x" * 6 * MIB}, trace=7), span(0, trace=7)])

    assert export_over_grpc(server, project.ingest_key, body).partial_success.rejected_spans == 1
    project.settle()
    assert [found["event_count"] for found in project.conversations(trace_id=f"{7:032x}")] == [1]


def test_a_bad_key_is_unauthenticated(server):
    with pytest.raises(grpc.RpcError) as refused:
        export_over_grpc(server, "phk_guess", export_request([span(1)]))
    assert refused.value.code() == grpc.StatusCode.UNAUTHENTICATED


def test_garbage_is_an_invalid_argument(server, project):
    with pytest.raises(grpc.RpcError) as refused:
        export_over_grpc(server, project.ingest_key, b"not protobuf")
    assert refused.value.code() == grpc.StatusCode.INVALID_ARGUMENT


@pytest.mark.parametrize("compression", [grpc.Compression.NoCompression, grpc.Compression.Gzip])
def test_past_the_limit_is_exhausted_with_no_invitation_to_retry(server, project, compression):
    body = export_request([span(1, attributes={"text": "x" * 64 * MIB})])
    with pytest.raises(grpc.RpcError) as refused:
        export_over_grpc(server, project.ingest_key, body, compression)
    assert refused.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert "google.rpc.retryinfo-bin" not in dict(refused.value.trailing_metadata())


def test_log_records_arrive_over_grpc_too(server, project):
    body = logs_request([log(1, "gen_ai.user.message", {"content": "Logged"}, trace=8)])
    export_over_grpc(
        server, project.ingest_key, body, method="/opentelemetry.proto.collector.logs.v1.LogsService/Export"
    )
    project.send(chat(1, trace=8))
    project.settle()

    assert [found["title"] for found in project.conversations(trace_id=f"{8:032x}")] == ["Logged"]
