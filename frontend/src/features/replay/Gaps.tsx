import { useState } from "react";
import { Link } from "react-router";
import type { Gap } from "../../api/types";
import { Notice } from "../../ui/Notice";
import styles from "./Gaps.module.css";
import { type GapGroup, gapName, groupGaps } from "./gapGroups";
import type { Outline } from "./outline";
import { useReplayAddress } from "./useReplayAddress";

const LINKS_AT_FIRST = 4;

/** What the recording lacks, with links to the steps. Each of those says why, and how to mend it. */
export function Gaps({ gaps, outline }: { gaps: Gap[]; outline: Outline }) {
  if (gaps.length === 0) return null;
  return (
    <Notice banner tone="warning">
      <section className={styles.gaps} aria-label="Gaps">
        <strong>This recording has gaps.</strong>
        {groupGaps(gaps).map((group) => (
          <GapLinks key={group.name} group={group} outline={outline} />
        ))}
      </section>
    </Notice>
  );
}

function GapLinks({ group: { name, message, eventIds }, outline }: { group: GapGroup; outline: Outline }) {
  const { linkTo } = useReplayAddress();
  const [limit, setLimit] = useState(LINKS_AT_FIRST);
  return (
    <p className={styles.group}>
      {name}: {eventIds.length === 0 && message}
      {eventIds.slice(0, limit).map((id) => (
        <Link key={id} className="link one-line" {...linkTo(id)}>
          {outline.stepOf.get(id)?.event.name ?? "A step"}
        </Link>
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
  return gaps.map(({ code, message }) => (
    <Notice key={code} tone="warning">
      <strong>{gapName(code)}.</strong> {message}
    </Notice>
  ));
}
