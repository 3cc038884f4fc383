import { isServerAway } from "../../api/errors";
import type { Stats } from "../../api/types";
import { formatCount, plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";

/** A few batches are always on their way in a busy project. */
const BACKLOG_BATCHES = 10;

export function ProjectNotices({ stats, error }: { stats: Stats | undefined; error: Error | null }) {
  return (
    <div role="status">
      {error && (
        <Notice banner tone="warning">
          <strong>{isServerAway(error) ? "Cannot reach Playhead." : "This page is not being updated."}</strong>{" "}
          {error.message} Trying again…
        </Notice>
      )}
      {stats && stats.quarantined > 0 && (
        <Notice banner tone="warning">
          <strong>{plural(stats.quarantined, "span is", "spans are")} in quarantine:</strong> stored safely, but not
          indexed, and so missing from replays. To try again, run <code>playhead admin retry-quarantined</code> on the
          server.
        </Notice>
      )}
      {stats && stats.pending >= BACKLOG_BATCHES && (
        <Notice banner tone="info">
          <strong>Indexing is behind.</strong> {formatCount(stats.pending)} batches are stored safely and waiting, so
          the newest steps are not shown yet.
        </Notice>
      )}
    </div>
  );
}
