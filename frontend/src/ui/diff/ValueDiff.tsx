import { ArrowRight, ChevronDown, ChevronRight } from "lucide-react";
import { useMemo, useState } from "react";
import { plural } from "../format";
import { Clamp } from "../payload/Clamp";
import { Gradually } from "../payload/Gradually";
import { Value } from "../payload/Value";
import { Visible } from "../payload/Visible";
import { ChangeBadge } from "./ChangeBadge";
import styles from "./diff.module.css";
import { TextDiff } from "./TextDiff";
import { type Change, formatPath, valueChanges } from "./valueChanges";

const ROWS_AT_ONCE = 30;
/** Text this short is clearer whole, before and after, than word by word. */
const SHORT_TEXT = 24;

/** What differs between two JSON values, path by path. The rest is folded. */
export function ValueDiff({ before, after }: { before: unknown; after: unknown }) {
  const parts = useMemo(() => valueChanges(before, after), [before, after]);
  const [showsKept, setShowsKept] = useState(false);
  const changes = parts.filter(({ type }) => type !== "kept");
  const kept = parts.filter(({ type }) => type === "kept");
  const rows = (list: Change[]) => (
    <Gradually items={list} atOnce={ROWS_AT_ONCE} noun="part">
      {(change, at) => <Row key={at} change={change} />}
    </Gradually>
  );
  return (
    <div className={styles.rows}>
      {rows(changes)}
      {kept.length > 0 && (
        <button
          type="button"
          className={styles.kept}
          aria-expanded={showsKept}
          onClick={() => setShowsKept(!showsKept)}
        >
          {showsKept ? <ChevronDown /> : <ChevronRight />}
          {changes.length === 0 ? "No difference" : plural(kept.length, "unchanged part")}
        </button>
      )}
      {showsKept && rows(kept)}
    </div>
  );
}

function Row({ change }: { change: Change }) {
  return (
    <div className={styles.row}>
      {change.path.length > 0 && (
        <p>
          <ChangeBadge change={change.type} />
          <code>
            <Visible>{formatPath(change.path)}</Visible>
          </code>
        </p>
      )}
      {change.type === "changed" ? <Replacement {...change} /> : <Side type={change.type} value={change.value} />}
    </div>
  );
}

function Replacement({ before, after }: { before: unknown; after: unknown }) {
  if (typeof before === "string" && typeof after === "string" && Math.max(before.length, after.length) > SHORT_TEXT) {
    return <TextDiff before={before} after={after} />;
  }
  return (
    <div className={styles.replacement}>
      <Side type="removed" value={before} />
      <ArrowRight role="img" aria-label="became" />
      <Side type="added" value={after} />
    </div>
  );
}

function Side({ type, value }: { type: "added" | "removed" | "kept"; value: unknown }) {
  return (
    <div className={styles.side} data-change={type}>
      <Clamp>
        <Value value={value} />
      </Clamp>
    </div>
  );
}
