import { useQuery } from "@tanstack/react-query";
import { ingestQuery } from "../../api/projects";
import type { Project } from "../../api/types";
import { Ago } from "../../ui/Ago";
import { Notice } from "../../ui/Notice";
import { useNow } from "../../ui/useNow";
import { isRecent } from "../ingest/health";
import { LogsOnlyNote, UnknownSenderNote } from "../ingest/Notes";
import { reasonFor } from "../ingest/reasons";

/** Exporters often hide the server's answer, which would leave their owner waiting here for ever. */
export function RecentTrouble({ project }: { project: Project }) {
  const { data: status } = useQuery(ingestQuery(project.id));
  const now = useNow();
  if (!status) return null;
  const refusal = status.refusals.find(({ last_at }) => isRecent(last_at, now));
  if (refusal) {
    return (
      <Notice tone="warning" role="alert">
        <strong>
          {reasonFor(refusal.code).title} (<Ago time={refusal.last_at} />
          ).
        </strong>{" "}
        {refusal.message}
      </Notice>
    );
  }
  if (status.logs_only > 0) return <LogsOnlyNote count={status.logs_only} />;
  return isRecent(status.unknown_sender_at, now) && <UnknownSenderNote at={status.unknown_sender_at} />;
}
