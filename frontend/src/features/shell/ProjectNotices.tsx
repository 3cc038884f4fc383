import { Link, useMatch } from "react-router";
import { isServerAway } from "../../api/errors";
import type { Stats } from "../../api/types";
import { paths } from "../../paths";
import { formatCount, plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { QuotaNotices } from "../quotas/QuotaNotices";

/** A few batches are always on their way in a busy project. */
const BACKLOG_BATCHES = 10;

interface Props {
  projectId: string;
  stats: Stats | undefined;
  error: Error | null;
}

export function ProjectNotices({ projectId, stats, error }: Props) {
  const ingest = paths.ingest(projectId);
  // That page says all this in full.
  const isOnIngest = useMatch(ingest) !== null;
  return (
    <div role="status">
      {error && (
        <Notice banner tone="warning">
          <strong>{isServerAway(error) ? "Cannot reach Playhead." : "This page is not being updated."}</strong>{" "}
          {error.message} Trying again…
        </Notice>
      )}
      <QuotaNotices projectId={projectId} />
      {!isOnIngest && stats && stats.quarantined > 0 && (
        <Notice banner tone="warning">
          <strong>{plural(stats.quarantined, "span is", "spans are")} in quarantine:</strong> stored safely, but not
          indexed, and so missing from replays.{" "}
          <Link className="link" to={ingest}>
            See why
          </Link>
        </Notice>
      )}
      {!isOnIngest && stats && stats.pending >= BACKLOG_BATCHES && (
        <Notice banner tone="info">
          <strong>Indexing is behind.</strong> {formatCount(stats.pending)} batches are stored safely and waiting, so
          the newest steps are not shown yet.{" "}
          <Link className="link" to={ingest}>
            See the backlog
          </Link>
        </Notice>
      )}
    </div>
  );
}
