import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import type { Finding } from "../../../api/findings";
import type { Conversation } from "../../../api/types";
import { formatCount, plural } from "../../../ui/format";
import { IconButton } from "../../../ui/IconButton";
import { Notice } from "../../../ui/Notice";
import { Visible } from "../../../ui/payload/Visible";
import { describeCost, withKeys } from "./linked";
import styles from "./StepFindings.module.css";
import { useFindingsWhenSettled } from "./useFindingsWhenSettled";

const FOLDED = 2;
const MORE = 20;

interface Props {
  conversation: Conversation;
  eventId: string;
  onSelect: (eventId: string) => void;
}

/** The findings that involve one step, briefly. Nothing at all where there are none, and for analysts. */
export function StepFindings({ conversation, eventId, onSelect }: Props) {
  const [opened, setOpened] = useState({ eventId, size: FOLDED });
  const all = useFindingsWhenSettled(conversation)?.results ?? [];
  const findings = all.filter(({ event_ids }) => event_ids.includes(eventId));
  if (findings.length === 0) return null;
  const size = opened.eventId === eventId ? opened.size : FOLDED;

  return (
    <section className={styles.notices} aria-label="Findings about this step">
      {withKeys(findings.slice(0, size)).map(({ key, finding }) => (
        <Notice key={key} tone="warning">
          <div className={styles.notice}>
            <p>
              <strong>
                <Visible>{finding.title}</Visible>
              </strong>{" "}
              <Visible>{finding.message}</Visible> <span className="numerals">{describeCost(finding)}</span>
            </p>
            <Neighbours finding={finding} eventId={eventId} onSelect={onSelect} />
          </div>
        </Notice>
      ))}
      {findings.length > size && (
        <button type="button" className="button quiet small" onClick={() => setOpened({ eventId, size: size + MORE })}>
          {plural(findings.length - size, "more finding")}
        </button>
      )}
    </section>
  );
}

function Neighbours({ finding: { event_ids }, eventId, onSelect }: { finding: Finding } & Omit<Props, "conversation">) {
  if (event_ids.length < 2) return null;
  const at = event_ids.indexOf(eventId);
  const by = (places: number) => () => onSelect(event_ids.at((at + places) % event_ids.length) ?? eventId);
  return (
    <span className={`numerals ${styles.neighbours}`}>
      <IconButton Icon={ChevronLeft} label="Earlier in this finding" onClick={by(-1)} />
      {formatCount(at + 1)} of {formatCount(event_ids.length)}
      <IconButton Icon={ChevronRight} label="Later in this finding" onClick={by(1)} />
    </span>
  );
}
