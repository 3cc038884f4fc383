"""Move the reference workload to an S3 server, weigh it there, and check that it exports as it was sent.

python -m bench.cold [--conversations N]
"""

import argparse
import statistics
import time
from contextlib import closing
from typing import Any

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from bench import workload
from bench.ingest import Load, ingest, scratch_folder
from tests.support.client import Project
from tests.support.erasing import exported
from tests.support.s3 import S3
from tests.support.services import Postgres
from tests.support.stack import Stack


def export_times(project: Project, talks: list[workload.Conversation]) -> list[float]:
    stored, times = {one["external_id"]: one for one in project.conversations(limit=1000)}, []
    for talk in talks:
        started = time.monotonic()
        body = exported(project, stored[talk.id])
        times.append(time.monotonic() - started)
        export = ExportTraceServiceRequest.FromString(body)
        export.resource_spans[0].scope_spans[0].spans.sort(key=lambda span: span.span_id)
        as_sent = workload.request(sorted(talk.spans, key=lambda span: span.span_id))
        if stored[talk.id]["tier"] != "cold" or export != as_sent:
            raise SystemExit(f"{talk.id} is not cold, or does not export as it was sent.")
    return times


def measure(conversations: int) -> dict[str, Any]:
    talks = list(workload.conversations(conversations, seed=1, start_ns=time.time_ns() - 2 * 3600 * 10**9))
    load = Load(list(workload.bodies(workload.interleave(talks))), sum(len(talk.spans) for talk in talks))
    with closing(Postgres()) as postgres, closing(S3().wait()) as s3, scratch_folder() as home:
        bucket = s3.new_bucket()
        with Stack(home, postgres, **s3.settings(bucket)).start() as stack:
            project = stack.project()
            ingest(stack, project, load)
            project.change(cold_after_seconds=0)
            stack.run("admin", "maintain", PLAYHEAD_SEAL_AFTER_SECONDS="0", timeout=None)
            times = export_times(project, talks)
        objects = s3.contents(bucket)
    sent, stored = sum(map(len, load.bodies)), sum(map(len, objects))
    return {
        "spans": load.spans,
        "objects": len(objects),
        "bytes sent": sent,
        "bytes in the bucket": stored,
        "times smaller": round(sent / stored, 1),
        "median ms to export one": round(statistics.median(times) * 1000),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--conversations", type=int, default=3000)
    print("\n".join(f"{name:28}{value:,}" for name, value in measure(parser.parse_args().conversations).items()))


if __name__ == "__main__":
    main()
