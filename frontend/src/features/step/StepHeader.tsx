import { CircleAlert } from "lucide-react";
import type { Event } from "../../api/types";
import { formatClock, formatCost, formatDuration, formatExactTime } from "../../ui/format";
import { KindIcon } from "../../ui/KindIcon";
import { lookOf } from "../../ui/kinds";
import { describeTokens, totalTokens } from "../../ui/usage";
import styles from "./StepPanel.module.css";

export function StepHeader({ event }: { event: Event }) {
  const { label, colour } = lookOf(event.kind);
  const hasUsage = totalTokens(event) !== null || event.cost_usd !== null;
  return (
    <header className={styles.header}>
      <KindIcon kind={event.kind} large />
      <div>
        <div className={styles.name}>
          <h2>{event.name}</h2>
          {event.status === "error" && (
            <span className="badge" data-tone="danger">
              <CircleAlert /> Error
            </span>
          )}
        </div>
        <ul className={styles.facts}>
          <li style={{ color: colour }}>{label}</li>
          <li title={formatExactTime(event.start_time)}>{formatClock(event.start_time)}</li>
          <li>{event.duration_ms === null ? "Unknown duration" : formatDuration(event.duration_ms)}</li>
          {event.model !== null && <li>{event.model}</li>}
          {totalTokens(event) !== null && <li>Tokens: {describeTokens(event)}</li>}
          {event.cost_usd !== null && <li>{formatCost(event.cost_usd)}</li>}
          {hasUsage && !event.usage_counts && <li>Counted at another step</li>}
        </ul>
      </div>
    </header>
  );
}
