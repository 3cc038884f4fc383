import { Ago } from "../../ui/Ago";
import { plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";

export function UnknownSenderNote({ at }: { at: string }) {
  return (
    <Notice tone="neutral">
      <strong>
        A sender with a missing or unknown key was refused <Ago time={at} />.
      </strong>{" "}
      The server cannot tell which project it meant. If it is yours, check that it sends this project's ingest key.
    </Notice>
  );
}

export function LogsOnlyNote({ count }: { count: number }) {
  return (
    <Notice tone="warning">
      <strong>{plural(count, "conversation has", "conversations have")} log records but no spans.</strong> A
      conversation is listed once a span arrives, and spans are sent when they end. If this lasts, check that the sender
      exports its traces here too, and does not sample them away.
    </Notice>
  );
}
