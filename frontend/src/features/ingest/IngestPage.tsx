import { useQuery } from "@tanstack/react-query";
import { ingestQuery } from "../../api/projects";
import type { IngestStatus } from "../../api/types";
import { Notice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";
import { useProject } from "../shell/useProject";
import { Checklist } from "./Checklist";
import { hasTrouble, isBehind, isRecent } from "./health";
import { LogsOnlyNote, UnknownSenderNote } from "./Notes";
import { Quarantine } from "./Quarantine";
import { Refusals } from "./Refusals";
import { Summary } from "./Summary";

export function IngestPage() {
  const { project } = useProject();
  // Ages are as of the answer, so that a backlog does not seem to grow old while the server is away.
  const { data: status, dataUpdatedAt: now, error, refetch } = useQuery(ingestQuery(project.id));
  useTitle("Ingest", project.name);
  if (!status) return error ? <RequestFailed error={error} what="Ingest status" onRetry={refetch} /> : <Loading />;
  return (
    <Page
      title="Ingest"
      lead="What reaches this project, and why a trace might be missing. This page updates by itself."
    >
      <Summary status={status} now={now} />
      {!error && !hasTrouble(status, now) && <AllClear status={status} />}
      {isBehind(status, now) && (
        <Notice tone="warning">
          <strong>Indexing is behind.</strong> The backlog is stored safely, and its steps appear as they are indexed.
          If it does not shrink, ask the server's operator to check that its workers are running.
        </Notice>
      )}
      {status.logs_only > 0 && <LogsOnlyNote count={status.logs_only} />}
      {isRecent(status.unknown_sender_at, now) && <UnknownSenderNote at={status.unknown_sender_at} />}
      <Refusals refusals={status.refusals} now={now} />
      <Quarantine project={project} groups={status.quarantine} />
      <Checklist projectId={project.id} />
    </Page>
  );
}

function AllClear({ status }: { status: IngestStatus }) {
  if (status.last_received_at === null) {
    return (
      <Notice tone="info" role="status">
        <strong>Nothing has arrived yet.</strong> Go through the checks below.
      </Notice>
    );
  }
  return (
    <Notice tone="success" role="status">
      <strong>Nothing is wrong here.</strong> Indexing is keeping up, and nothing sent to this project was refused in
      the last {status.refusals.length > 0 ? "hour" : "seven days"}.
    </Notice>
  );
}
