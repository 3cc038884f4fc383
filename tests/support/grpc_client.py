import grpc
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

_EXPORT = "/opentelemetry.proto.collector.trace.v1.TraceService/Export"


def export_over_grpc(server, key, body, compression=None, method=_EXPORT):
    with grpc.insecure_channel(f"127.0.0.1:{server.grpc_port}", [("grpc.enable_http_proxy", 0)]) as channel:
        export = channel.unary_unary(method, response_deserializer=ExportTraceServiceResponse.FromString)
        return export(body, metadata=[("authorization", f"Bearer {key}")], compression=compression, timeout=60)
