import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { peersQuery } from "../../api/peers";
import type { Event } from "../../api/types";
import { useRested } from "../../ui/useRested";
import { useProject } from "../shell/useProject";
import { Distribution } from "./Distribution";
import { dashboardLink } from "./dashboardLink";
import styles from "./StepPeers.module.css";
import { factsOf, verdictOf } from "./wording";

/** A step that the playhead leaves sooner than this was only passed. */
const REST_MS = 400;

interface Props {
  conversationId: string;
  event: Event;
}

function usePeersAtRest(conversationId: string, eventId: string) {
  const restingId = useRested(eventId, REST_MS, null);
  return useQuery({ ...peersQuery(conversationId, eventId), enabled: restingId === eventId });
}

/** One line of a fixed height, whether it is loading, has failed or has its answer. */
export function StepPeers({ conversationId, event }: Props) {
  const { project } = useProject();
  const { data: peers, error, refetch } = usePeersAtRest(conversationId, event.id);
  const facts = peers && factsOf(peers, event.status === "error").join(" · ");
  return (
    <section className={styles.line} aria-label="Among its peers" data-verdict={peers?.verdict}>
      {peers ? (
        <>
          {peers.distribution && peers.verdict !== "too_few" && <Distribution {...peers.distribution} />}
          <strong>{verdictOf(peers)}</strong>
          <span className={styles.facts} title={facts}>
            {facts}
          </span>
          <Link className="link" to={dashboardLink(project.id, peers)}>
            See on the dashboard
          </Link>
        </>
      ) : (
        <span className={styles.facts}>{error ? "Its peers could not be loaded." : "Among its peers…"}</span>
      )}
      {error && !peers && (
        <button type="button" className="link" onClick={() => refetch()}>
          Reload them
        </button>
      )}
    </section>
  );
}
