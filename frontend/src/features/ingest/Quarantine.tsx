import { useMutation, useQueryClient } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import { retryQuarantined } from "../../api/projects";
import { may } from "../../api/roles";
import type { Project, QuarantineGroup } from "../../api/types";
import { Ago } from "../../ui/Ago";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Topic } from "../../ui/Page";
import styles from "./IngestPage.module.css";

const LEAD =
  "Stored safely, but not indexed, so replays lack these spans. Past a trace's limit, have the sender start new traces. Any other reason is a fault in Playhead: retry after the server is upgraded, or report it as a bug.";

export function Quarantine({ project, groups }: { project: Project; groups: QuarantineGroup[] }) {
  const queryClient = useQueryClient();
  const retry = useMutation({
    mutationFn: () => retryQuarantined(project.id),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: ["project", project.id] }),
  });
  if (groups.length === 0 && retry.isIdle) return null;
  return (
    <Topic title="Quarantine" lead={groups.length > 0 ? LEAD : "Empty."}>
      {groups.length > 0 && (
        <>
          <ul className={styles.rows}>
            {groups.map(({ reason, spans, last_received_at }) => (
              <li key={reason} className={styles.rowHead}>
                <code>{reason}</code>
                <span className="faint">
                  {plural(spans, "span")} · {spans > 1 && "the latest "}
                  <Ago time={last_received_at} />
                </span>
              </li>
            ))}
          </ul>
          {may("manage_project", project) ? (
            <p>
              <button type="button" className="button" disabled={retry.isPending} onClick={() => retry.mutate()}>
                <RotateCw /> Retry
              </button>
            </p>
          ) : (
            <p>An admin of {project.tenant.name} can retry them.</p>
          )}
        </>
      )}
      {retry.data && (
        <Notice tone="info" role="status">
          {plural(retry.data.spans, "span was", "spans were")} sent back to be indexed. Any that fail again return here.
        </Notice>
      )}
      <ErrorNotice error={retry.error} />
    </Topic>
  );
}
