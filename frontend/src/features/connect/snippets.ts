export const KEY_PLACEHOLDER = "YOUR_INGEST_KEY";
export const DEFAULT_GRPC_PORT = 4317;

// Never by name: the package is not on PyPI, so that name could be anyone's.
export const INSTALL = `pip install /path/to/your/playhead/checkout
# or, from its git repository:
pip install "git+GIT_URL"`;

export function pythonSnippet(origin: string, key: string): string {
  return `import playhead

playhead.configure(
    service_name="my-agent",
    url="${origin}",
    api_key="${key}",
)

@playhead.trace_agent
def answer(question):
    return "Hello from my agent."

with playhead.conversation("first-conversation", user_id="me"):
    answer("Is anyone there?")

playhead.force_flush()`;
}

export function httpSnippet(origin: string, key: string): string {
  return exporterSettings(origin, "http/protobuf", key);
}

export function grpcSnippet(origin: string, key: string): string {
  const { protocol, hostname } = new URL(origin);
  return exporterSettings(`${protocol}//${hostname}:${DEFAULT_GRPC_PORT}`, "grpc", key);
}

/** The header's name is in lower case, as gRPC demands, and its space is encoded, as the variable's format does. */
function exporterSettings(endpoint: string, protocol: string, key: string): string {
  return `export OTEL_EXPORTER_OTLP_ENDPOINT="${endpoint}"
export OTEL_EXPORTER_OTLP_PROTOCOL="${protocol}"
export OTEL_EXPORTER_OTLP_HEADERS="authorization=Bearer%20${key}"`;
}
