import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, useEffect, useRef } from "react";
import { formatCount } from "../../ui/format";
import { KindIcon } from "../../ui/KindIcon";
import { Visible } from "../../ui/payload/Visible";
import { stepName } from "../../ui/stepName";
import styles from "./Find.module.css";
import type { Hit } from "./hits";

const ROW_HEIGHT = 44;
/** So that the match is within a narrow pane. */
const LEAD_IN = 24;

interface Props {
  hits: Hit[];
  selectedAt: number;
  onSelect: (eventId: string) => void;
}

function leadIn(before: string): string {
  const characters = [...before];
  return characters.length > LEAD_IN ? `…${characters.slice(-LEAD_IN).join("")}` : before;
}

export const HitList = memo(function HitList({ hits, selectedAt, onSelect }: Props) {
  const list = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: hits.length,
    getScrollElement: () => list.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  });
  useEffect(() => {
    if (selectedAt >= 0) virtual.scrollToIndex(selectedAt);
  }, [virtual, selectedAt]);

  return (
    <div ref={list} className={styles.hits}>
      <ol aria-label="Hits" style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => {
          const hit = hits[index];
          if (!hit) return null;
          const { step, field, before, match, after, is_repeat } = hit;
          return (
            <li key={step.id} style={{ top: start, height: ROW_HEIGHT }}>
              <button type="button" aria-current={index === selectedAt} onClick={() => onSelect(hit.event_id)}>
                <KindIcon kind={step.event.kind} />
                <span className={styles.where}>
                  <bdi className="one-line">{stepName(step.event)}</bdi>
                  <span className="one-line">{is_repeat ? "resent history" : field}</span>
                  <span className="numerals">Step {formatCount(step.index + 1)}</span>
                </span>
                <span className={`one-line ${styles.snippet}`}>
                  <Visible>{leadIn(before)}</Visible>
                  <mark>
                    <Visible>{match}</Visible>
                  </mark>
                  <Visible>{after}</Visible>
                </span>
              </button>
            </li>
          );
        })}
      </ol>
    </div>
  );
});
