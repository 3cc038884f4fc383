import { useQuery } from "@tanstack/react-query";
import { Check, ListFilter } from "lucide-react";
import { useState } from "react";
import { type Departure, explainQuery, type Factor, type Selection } from "../../../api/metrics";
import { formatCount } from "../../../ui/format";
import { useProject } from "../../shell/useProject";
import { LABELS } from "../address";
import { formatShare } from "../measures";
import { holds, narrowed, toExplain, widened, withoutFactors } from "../selection";
import { useView } from "../useView";
import styles from "./DrillDown.module.css";
import { Pending } from "./Pending";

const SHOWN_AT_FIRST = 3;

export function Explain({ selection, departures }: { selection: Selection; departures: Departure[] }) {
  const { project } = useProject();
  const [isWhole, setIsWhole] = useState(false);
  const { factored } = useView();
  const asked = toExplain(selection, departures);
  const { data, error, refetch } = useQuery(explainQuery(project.id, withoutFactors(asked, factored)));
  const factors = data?.factors ?? [];
  const explained = { ...asked, ...data?.narrowed_to } as Selection;
  return (
    <section className={styles.explain} aria-label="Explain">
      <header>
        <h3>Explain</h3>
        <p className="faint">what sets these steps apart</p>
      </header>
      {!data && <Pending error={error} onRetry={refetch} doing="Comparing…" />}
      {data && factors.length === 0 && <p className={styles.remark}>{data.note ?? "Nothing stands out."}</p>}
      {data?.note && factors.length > 0 && <p className={styles.note}>{data.note}</p>}
      <ul>
        {factors.slice(0, isWhole ? undefined : SHOWN_AT_FIRST).map((factor) => (
          <li key={`${factor.attribute}=${factor.value}`}>
            <FactorRow factor={factor} selection={selection} explained={explained} />
          </li>
        ))}
      </ul>
      {data && data.selected > 0 && (
        <footer>
          <p>
            Compared {formatCount(data.selected)}
            {data.selected < data.selected_total &&
              ` of ${data.is_total_exact ? "the" : "about"} ${formatCount(data.selected_total)}`}{" "}
            selected with {formatCount(data.baseline)} outside.
          </p>
          {factors.length > SHOWN_AT_FIRST && (
            <button type="button" className="button small quiet" onClick={() => setIsWhole(!isWhole)}>
              {isWhole ? "Show fewer" : `Show all ${factors.length}`}
            </button>
          )}
        </footer>
      )}
    </section>
  );
}

interface FactorProps {
  factor: Factor;
  selection: Selection;
  /** The part of the selection that the factor is about: of a whole window, what was slow or failed. */
  explained: Selection;
}

function FactorRow({ factor, selection, explained }: FactorProps) {
  const { factored, change } = useView();
  const { filter } = factor;
  const isApplied = holds(selection, filter);
  const shares = [
    { side: "Selected", share: factor.share_selected, count: factor.count_selected },
    { side: "Outside", share: factor.share_baseline, count: factor.count_baseline },
  ];
  return (
    <button
      type="button"
      className={styles.factor}
      aria-pressed={isApplied}
      title={isApplied ? "Remove this filter" : "Show only the conversations with this"}
      onClick={() =>
        change({
          selection: isApplied ? widened(selection, filter) : narrowed(explained, filter),
          factored: LABELS.filter((label) => factored.includes(label) || label in filter),
        })
      }
    >
      <span className={styles.attribute}>
        <code>
          {factor.attribute} = <strong>{factor.value}</strong>
        </code>
        {isApplied ? <Check /> : <ListFilter />}
      </span>
      {shares.map(({ side, share, count }) => (
        <span key={side} className={styles.share} data-side={side}>
          {side}
          <span className={styles.track}>
            <span style={{ width: `${share * 100}%` }} />
          </span>
          <strong>{formatShare(share)}</strong> <span>({formatCount(count)})</span>
        </span>
      ))}
    </button>
  );
}
