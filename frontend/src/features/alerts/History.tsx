import { useInfiniteQuery } from "@tanstack/react-query";
import { Check, Clock, X } from "lucide-react";
import { Link } from "react-router";
import { type AlertDelivery, type AlertNotification, historyQuery } from "../../api/alerts";
import { itemsOf } from "../../api/paging";
import { Ago } from "../../ui/Ago";
import { formatClock, plural } from "../../ui/format";
import { useProject } from "../shell/useProject";
import styles from "./AlertsPage.module.css";
import { Group } from "./Group";

const CHANGES: Record<string, { label: string; tone: string }> = {
  fired: { label: "Fired", tone: "danger" },
  recovered: { label: "Recovered", tone: "success" },
};
const CLOSED = { label: "Closed", tone: "neutral" };

export function History() {
  const { data, error, hasNextPage, fetchNextPage } = useInfiniteQuery(historyQuery(useProject().project.id));
  const none = data ? "Nothing has fired in the last 90 days." : (error?.message ?? "Loading…");
  return (
    <>
      <Group title="History" none={none}>
        {itemsOf(data?.pages ?? []).map((entry) => (
          <Entry key={entry.id} entry={entry} />
        ))}
      </Group>
      {hasNextPage && (
        <button type="button" className="button" onClick={() => fetchNextPage()}>
          Show older
        </button>
      )}
    </>
  );
}

function Entry({ entry }: { entry: AlertNotification }) {
  const { label, tone } = CHANGES[entry.change] ?? CLOSED;
  return (
    <li>
      <span className="badge" data-tone={tone}>
        {label}
      </span>
      <div>
        <h3>{entry.name}</h3>
        <p>
          {entry.summary}{" "}
          {entry.dashboard_path && (
            <Link className="link" to={entry.dashboard_path}>
              Open the dashboard
            </Link>
          )}
        </p>
        {entry.deliveries.length === 0 && <p className="faint">The rule had no destination.</p>}
        {entry.deliveries.map((delivery) => {
          const { Icon, tone, words } = describe(delivery);
          return (
            <p key={delivery.id} className={styles.delivery} data-tone={tone}>
              <Icon /> {delivery.destination_name}: {words}
            </p>
          );
        })}
      </div>
      <span className="faint numerals">
        <Ago time={entry.created_at} />
      </span>
    </li>
  );
}

function describe({ status, attempts, error, next_attempt_at }: AlertDelivery) {
  const tried = plural(attempts, "attempt");
  if (status === "delivered") {
    return { Icon: Check, tone: "success", words: attempts > 1 ? `delivered after ${tried}` : "delivered" };
  }
  if (status === "failed") return { Icon: X, tone: "danger", words: `given up after ${tried}. ${error}` };
  if (!error || !next_attempt_at) return { Icon: Clock, tone: "neutral", words: attempts ? "sending" : "queued" };
  const words = `not delivered in ${tried}; the next is by ${formatClock(next_attempt_at)}. ${error}`;
  return { Icon: Clock, tone: "warning", words };
}
