import { useQuery } from "@tanstack/react-query";
import { ArrowRight, CircleCheck } from "lucide-react";
import { Link } from "react-router";
import type { Project, Stats } from "../../api/types";
import { paths } from "../../paths";
import { plural } from "../../ui/format";
import { latestConversationsQuery } from "../conversations/queries";
import styles from "./ConnectPage.module.css";

interface Props {
  project: Project;
  stats: Stats;
  /** The page shows a new key, which leaving it would lose. */
  holdsKey: boolean;
}

export function Arrival({ project, stats, holdsKey }: Props) {
  const arrived = stats.conversations > 0;
  const latest = useQuery({ ...latestConversationsQuery(project.id, {}), enabled: arrived }).data?.results[0];
  return (
    <div className={styles.arrival} data-tone={arrived ? "success" : "info"}>
      {arrived ? <CircleCheck /> : <span className={styles.pulse} />}
      <p role="status">
        {arrived && (
          <>
            <strong>Connected.</strong> {plural(stats.events, "step")} in {plural(stats.conversations, "conversation")}{" "}
            so far.
          </>
        )}
        {!arrived && (stats.pending > 0 ? "Spans have arrived and are being indexed…" : "Waiting for the first span…")}
      </p>
      <Link className="link" to={paths.ingest(project.id)} target={holdsKey ? "_blank" : undefined}>
        Why don't I see my trace?
      </Link>
      {latest && (
        <Link className="button primary" to={paths.replay(project.id, latest.id)}>
          Open the latest replay <ArrowRight />
        </Link>
      )}
    </div>
  );
}
