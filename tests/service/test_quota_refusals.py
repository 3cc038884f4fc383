"""Real senders meet a quota."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter as GrpcExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter as HttpExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

from tests.files.samples import as_lines, turn
from tests.support.backends import only_postgres
from tests.support.operating import RemoteOperator
from tests.support.processes import clean_environment, kill, spawn, wait_for
from tests.support.spans import span
from tests.support.stack import PLAYHEAD

AGENT = "import playhead; playhead.configure(); playhead.trace_tool(lambda: 1)(); assert playhead.force_flush(60)"


def export_with(exporter):
    provider = TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    provider.get_tracer("stock").start_span("run").end()
    provider.shutdown()


@only_postgres
def test_every_sender_that_was_refused_comes_back_and_loses_nothing(server, tmp_path):
    first, names = server.project(), ("sdk", "import", "http", "grpc")
    ids = {name: first.call("POST", f"/tenants/{first.tenant}/projects", {"slug": name}).json()["id"] for name in names}
    keys = {name: first.call("POST", f"/projects/{ids[name]}/keys", {"name": name}).json()["key"] for name in names}
    (tmp_path / "spans.jsonl").write_text(as_lines(turn(1)))

    def wait_until_refused(*senders):
        for name in senders:
            [refusal] = wait_for(lambda name=name: first.get(f"/projects/{ids[name]}/ingest")["refusals"], name)
            assert refusal["code"] == "ingest_rate"

    def start(name, *command):
        env = clean_environment(PLAYHEAD_URL=server.url, PLAYHEAD_API_KEY=keys[name])
        cleanup.callback(kill, process := spawn(command, tmp_path / "log", env=env, cwd=tmp_path))
        return process

    with RemoteOperator(server) as operator, ThreadPoolExecutor(2) as threads, ExitStack() as cleanup:
        operator.set_quotas(first, ingest_spans_per_second=1)
        first.send(*(span(number) for number in range(1, 300)))
        programs = start("sdk", sys.executable, "-c", AGENT), start("import", PLAYHEAD, "import", "spans.jsonl")
        wait_until_refused("sdk", "import")
        # These have ten seconds of patience, so they start last.
        headers = {name: {"authorization": f"Bearer {key}"} for name, key in keys.items()}
        threads.submit(export_with, HttpExporter(f"{server.url}/v1/traces", headers=headers["http"]))
        threads.submit(export_with, GrpcExporter(f"http://127.0.0.1:{server.grpc_port}", headers=headers["grpc"]))
        wait_until_refused("http", "grpc")

        operator.set_quotas(first, ingest_spans_per_second=100)

        assert [program.wait(60) for program in programs] == [0, 0], (tmp_path / "log").read_text()
    wait_for(lambda: [first.get(f"/projects/{ids[name]}/stats")["events"] for name in names] == [1, 2, 1, 1], "them")
