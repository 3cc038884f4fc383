import { useState } from "react";
import type { Gap } from "../../api/types";
import { Notice } from "../../ui/Notice";
import { Visible } from "../../ui/payload/Visible";
import { isLoss, isOmission, isRedaction } from "../gaps/kinds";
import styles from "./Gaps.module.css";
import { type GapGroup, gapName, groupGaps } from "./gapGroups";
import type { Outline } from "./outline";
import { StepLink } from "./StepLink";

const LINKS_AT_FIRST = 4;

interface Linking {
  outline: Outline;
  onSelect: (eventId: string) => void;
}

/** What the recording lacks, with links to the steps. Each of those says why, and how to mend it. */
export function Gaps({ gaps, ...linking }: Linking & { gaps: Gap[] }) {
  const [losses, others] = [gaps.filter(isLoss), gaps.filter(isOmission)];
  return (
    <>
      {losses.map(({ code, message }) => (
        <Notice key={code} banner tone={code === "damaged" ? "warning" : "neutral"}>
          <Visible>{message}</Visible>
        </Notice>
      ))}
      {others.length > 0 && <SendersGaps gaps={others} {...linking} />}
    </>
  );
}

function SendersGaps({ gaps, ...linking }: Linking & { gaps: Gap[] }) {
  return (
    <Notice banner tone="warning">
      <section className={styles.gaps} aria-label="Gaps">
        <strong>This recording has gaps.</strong>
        {groupGaps(gaps).map((group) => (
          <GapLinks key={group.name} group={group} {...linking} />
        ))}
      </section>
    </Notice>
  );
}

function GapLinks({ group: { name, message, eventIds }, outline, onSelect }: Linking & { group: GapGroup }) {
  const [limit, setLimit] = useState(LINKS_AT_FIRST);
  return (
    <p className={styles.group}>
      {name}: {eventIds.length === 0 && <Visible>{message}</Visible>}
      {eventIds.slice(0, limit).map((id) => (
        <StepLink key={id} className="one-line" eventId={id} onSelect={onSelect}>
          <Visible>{outline.stepOf.get(id)?.event.name ?? "A step"}</Visible>
        </StepLink>
      ))}
      {eventIds.length > limit && (
        <button type="button" className="link" onClick={() => setLimit(Infinity)}>
          and {eventIds.length - limit} more
        </button>
      )}
    </p>
  );
}

export function GapNotes({ gaps }: { gaps: Gap[] }) {
  return gaps.map((gap) => (
    <Notice key={gap.code} tone={isRedaction(gap) ? "neutral" : "warning"}>
      <strong>{gapName(gap.code)}.</strong> <Visible>{gap.message}</Visible>
    </Notice>
  ));
}
