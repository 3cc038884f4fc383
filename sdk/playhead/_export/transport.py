"""One attempt to send spans through OpenTelemetry's exporter, and what came of it."""

import contextlib
import encodings.idna  # noqa: F401 - the first request would import it, and a fork just then could hang on it
import gzip
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import requests
from google.protobuf.message import DecodeError
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from opentelemetry.sdk.trace import ReadableSpan

from playhead._export.settings import Destination
from playhead._http.addresses import host_and_port
from playhead._http.connection import Connection

_PROTOBUF = "application/x-protobuf"
_HEADERS = {"Content-Type": _PROTOBUF, "Content-Encoding": "gzip", "User-Agent": "playhead-python"}
# The exporter would use level 9, which takes six times as long to save a fifth.
_GZIP_LEVEL = 3
_CONNECT_SECONDS = 5.0
_ANSWER_SECONDS = 30.0


@dataclass(frozen=True)
class Accepted:
    rejected_spans: int = 0


@dataclass(frozen=True)
class Unavailable:
    """The same request may succeed later."""

    cause: str
    retry_after: float = 0.0


@dataclass(frozen=True)
class Refused:
    cause: str
    # The fault lies with the request's size or with one of its spans, so smaller requests may pass.
    try_smaller: bool = False


Outcome = Accepted | Unavailable | Refused


class Transport:
    def __init__(self, destination: Destination) -> None:
        self.destination = destination
        self._session = _Session(destination)
        self._exporter = OTLPSpanExporter(
            endpoint=destination.endpoint,
            timeout=_ANSWER_SECONDS,
            compression=Compression.NoCompression,
            session=self._session,
        )

    def send(self, spans: Sequence[ReadableSpan]) -> Outcome:
        # Stands unless the exporter gets as far as a request. Some versions raise instead; others only log.
        self._session.outcome = Refused("it could not be encoded as OTLP", try_smaller=True)
        with contextlib.suppress(Exception):
            self._exporter.export(spans)
        return self._session.outcome

    def close(self) -> None:
        self._session.close()


class _Session(requests.Session):
    """Makes the exporter's request with Playhead's settings alone, and keeps the answer.

    The exporter adds headers and certificates from `OTEL_EXPORTER_OTLP_*`, which belong to another vendor.
    It also takes a redirect for success, never reads a partial success, and gives up within seconds, on
    statuses that differ between versions. So it is always told 200, and the sender acts on the real answer.
    """

    outcome: Outcome

    def __init__(self, destination: Destination) -> None:
        super().__init__()
        self._connection = Connection(
            destination.endpoint, destination.api_key, connect_seconds=_CONNECT_SECONDS, answer_seconds=_ANSWER_SECONDS
        )
        self._address = host_and_port(destination.endpoint)

    def request(self, *args: Any, **kwargs: Any) -> requests.Response:
        try:
            body = gzip.compress(kwargs["data"], _GZIP_LEVEL)
            self.outcome = self._judge(self._connection.request("POST", "", body, _HEADERS))
        except requests.exceptions.SSLError:
            self.outcome = Unavailable(f"TLS to {self._address} failed; to trust a private CA, set REQUESTS_CA_BUNDLE")
        except Exception as error:
            self.outcome = Unavailable(f"{self._address} cannot be reached ({type(error).__name__})")
        acknowledgement = requests.Response()
        acknowledgement.status_code = 200
        return acknowledgement

    def close(self) -> None:
        self._connection.close()
        super().close()

    def _judge(self, response: requests.Response) -> Outcome:
        status = response.status_code
        answer = f"{self._address} answered {status}"
        if 200 <= status < 300:
            return _read_success(response) or Refused(f"{answer}, but not in OTLP; check the URL")
        if status in (408, 429) or (status >= 500 and status != 501):
            delay = response.headers.get("Retry-After", "")
            return Unavailable(answer, float(delay) if delay.isdecimal() else 0.0)
        if status in (400, 413):
            return Refused(answer, try_smaller=True)
        return Refused(f"{answer}; check the {'ingest key' if status in (401, 403) else 'URL'}")


def _read_success(response: requests.Response) -> Accepted | None:
    """None for a 200 from something else, such as a proxy's login page."""
    if not response.content:
        return Accepted()
    if not response.headers.get("Content-Type", "").startswith(_PROTOBUF):
        return None
    try:
        return Accepted(ExportTraceServiceResponse.FromString(response.content).partial_success.rejected_spans)
    except DecodeError:
        return None
