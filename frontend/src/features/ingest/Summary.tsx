import type { ReactNode } from "react";
import type { IngestStatus } from "../../api/types";
import { Ago } from "../../ui/Ago";
import { formatBytes, formatDuration, formatMinute, plural } from "../../ui/format";
import styles from "./IngestPage.module.css";

export function Summary({ status, now }: { status: IngestStatus; now: number }) {
  const { last_received_at: last, backlog, quarantine } = status;
  const held = quarantine.reduce((sum, { spans }) => sum + spans, 0);
  const wait = backlog.oldest_at && formatDuration(Math.max(0, now - Date.parse(backlog.oldest_at)));
  return (
    <dl className={styles.summary}>
      <Figure name="Last received" note={last ? formatMinute(last) : "No span or log record yet"}>
        {last ? <Ago time={last} /> : "Never"}
      </Figure>
      <Figure
        name="Backlog"
        note={wait ? `Waiting for ${wait} · ${formatBytes(backlog.bytes)}` : "Nothing waits to be indexed"}
      >
        {wait ? plural(backlog.spans, "span") : "None"}
      </Figure>
      <Figure name="In quarantine" note={held ? "Stored, but not indexed" : "Nothing has failed to index"}>
        {held ? plural(held, "span") : "None"}
      </Figure>
    </dl>
  );
}

function Figure({ name, note, children }: { name: string; note: string; children: ReactNode }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        <strong className="numerals">{children}</strong>
        {note}
      </dd>
    </div>
  );
}
