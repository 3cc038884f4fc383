import grpc
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

_EXPORT = "/opentelemetry.proto.collector.trace.v1.TraceService/Export"


def export_over_grpc(server, key, body, compression=None, method=_EXPORT, credentials=None):
    address, options = f"127.0.0.1:{server.grpc_port}", [("grpc.enable_http_proxy", 0)]
    channel = (
        grpc.secure_channel(address, credentials, options) if credentials else grpc.insecure_channel(address, options)
    )
    with channel:
        export = channel.unary_unary(method, response_deserializer=ExportTraceServiceResponse.FromString)
        return export(body, metadata=[("authorization", f"Bearer {key}")], compression=compression, timeout=60)
