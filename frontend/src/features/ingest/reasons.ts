import { codeInWords } from "../../ui/format";

interface Reason {
  title: string;
  /** What its count is of. */
  noun: string;
  /** Code is between backticks. */
  mend: string | null;
  /** The sender was asked to try again, so nothing need be lost. */
  isPassing?: true;
}

const REASONS: Record<string, Reason> = {
  bad_key: {
    title: "The key was not accepted",
    noun: "request",
    mend: "Send a whole ingest key that is not revoked, as `Authorization: Bearer <key>`. An admin can create one under Connect.",
  },
  wrong_address: {
    title: "Sent to the wrong address",
    noun: "request",
    mend: "Set `OTEL_EXPORTER_OTLP_ENDPOINT` to the server's address with no path: the exporter adds `/v1/traces`.",
  },
  undecodable: {
    title: "The body could not be read",
    noun: "request",
    mend: "Send OTLP, with a `Content-Type` and `Content-Encoding` that match the body. Check that no proxy rewrites it.",
  },
  unsupported_format: {
    title: "The format is not supported",
    noun: "request",
    mend: "Set `OTEL_EXPORTER_OTLP_PROTOCOL` to `http/protobuf`, and `OTEL_EXPORTER_OTLP_COMPRESSION` to `gzip` or `none`.",
  },
  too_large: {
    title: "The request was too large",
    noun: "request",
    mend: "Send smaller batches: lower `OTEL_BSP_MAX_EXPORT_BATCH_SIZE`, or a Collector's `send_batch_max_size`.",
  },
  invalid_spans: {
    title: "Some spans were invalid",
    noun: "span",
    mend: "Correct what the server names. In OTLP/JSON, ids must be hexadecimal. The valid spans of those requests were kept.",
  },
  invalid_log_records: {
    title: "Some log records were invalid",
    noun: "log record",
    mend: "Write log records while their span is current, so that they carry its ids. The valid records of those requests were kept.",
  },
  backlog: {
    title: "Too much was waiting to be indexed",
    noun: "request",
    mend: "Exporters try again by themselves, for a while. If it goes on, ask the server's operator to check or add workers, or to raise the tenant's quota.",
    isPassing: true,
  },
  ingest_rate: {
    title: "Sent faster than the tenant's quota",
    noun: "request",
    mend: "Exporters try again by themselves, most for only ten seconds. Send less, put a Collector in between to even out bursts, or ask the server's operator for a higher rate.",
    isPassing: true,
  },
  storage: {
    title: "The tenant's storage was full",
    noun: "request",
    mend: "An admin can shorten retention or delete a project, or ask the server's operator for more. Until then, nothing new is recorded.",
  },
  crowded: {
    title: "Too many requests came at once",
    noun: "request",
    mend: "Exporters try again by themselves. If it goes on, send through a Collector, or ask the server's operator to run more servers.",
    isPassing: true,
  },
  interrupted: {
    title: "The upload was interrupted",
    noun: "request",
    mend: "If it goes on, raise `OTEL_EXPORTER_OTLP_TIMEOUT` and any proxy's time limit, and flush before the process exits.",
    isPassing: true,
  },
  not_stored: {
    title: "The server could not store it",
    noun: "request",
    mend: "The sender is not at fault, and was asked to try again. If it goes on, ask the server's operator to check its database and disk.",
    isPassing: true,
  },
};

export function reasonFor(code: string): Reason {
  return REASONS[code] ?? { title: codeInWords(code), noun: "request", mend: null };
}
