import { ChevronRight, CircleCheck, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { Dashboard, Departure, Operation } from "../../api/metrics";
import { useChartGroup } from "../../ui/charts/ChartGroup";
import { Sparkline } from "../../ui/charts/Sparkline";
import { formatStretch, stretchOf } from "../../ui/charts/timeAxis";
import { formatDuration, plural } from "../../ui/format";
import { KindIcon } from "../../ui/KindIcon";
import { useTimeRange } from "../range";
import { DepartureCharts } from "./DepartureCharts";
import styles from "./Departures.module.css";
import { crowdedStretch, errorRate, formatShare } from "./measures";
import { departureSelection, holds, innermostFirst, labelText, whatHappened } from "./selection";
import { useView } from "./useView";

const SHOWN_AT_FIRST = 5;

const keyOf = ({ metric, kind, name }: Departure) => `${metric} ${kind} ${name}`;

export function Departures({ data }: { data: Dashboard }) {
  const { operations, steps } = data;
  const departures = innermostFirst(data.departures);
  const { labels, selection } = useView();
  const [opened, setOpened] = useState<string>();
  const selected = departures.find((one) => selection && holds(selection, departureSelection(one)));
  // It stays open when the selection moves on, as it does with a drag on its own charts.
  if (selected && keyOf(selected) !== opened) setOpened(keyOf(selected));
  const charted = departures.find((one) => keyOf(one) === opened) ?? departures[0];
  const [isWhole, setIsWhole] = useState(false);
  const { setRange } = useTimeRange();
  const crowded = crowdedStretch(useChartGroup().axis, steps.buckets);
  const { length } = departures;
  return (
    <section className={styles.departures} aria-label="Departures" data-tone={length > 0 ? "warning" : "success"}>
      <header>
        {length > 0 ? <TriangleAlert /> : <CircleCheck />}
        <h2>
          {length > 0
            ? `${plural(length, "departure")} from the baseline`
            : "No operation departs from its baseline in this range"}
        </h2>
        {length > SHOWN_AT_FIRST && (
          <button type="button" className="button small quiet" onClick={() => setIsWhole(!isWhole)}>
            {isWhole ? "Show fewer" : `Show all ${length}`}
          </button>
        )}
        {crowded && (
          <button type="button" className="button small quiet" onClick={() => setRange(crowded.from, crowded.to)}>
            Fit the range to the data
          </button>
        )}
      </header>
      <ul>
        {departures.slice(0, isWhole ? undefined : SHOWN_AT_FIRST).map((one) => (
          <li key={keyOf(one)}>
            <Row departure={one} of={operations.find(({ kind, name }) => kind === one.kind && name === one.name)} />
          </li>
        ))}
      </ul>
      {charted && labels.name === undefined && (
        <DepartureCharts key={keyOf(charted)} departure={charted} within={data} />
      )}
    </section>
  );
}

function Row({ departure, of }: { departure: Departure; of: Operation | undefined }) {
  const { selection, change } = useView();
  const { kind, name, metric, affected, share, baseline_share, during, baseline } = departure;
  const own = departureSelection(departure);
  const isOfErrors = metric === "errors";
  const what = isOfErrors ? "failed" : `took ${formatDuration(departure.min_duration_ms)} or more`;
  const usually = baseline_share > 0 ? formatShare(baseline_share) : "none";
  return (
    <button
      type="button"
      className={styles.row}
      aria-current={selection !== undefined && holds(selection, own)}
      onClick={() => change({ selection: own })}
    >
      <KindIcon kind={kind} large />
      <span className={styles.words}>
        <span>
          <strong className="one-line">{labelText("name", name)}</strong> {whatHappened(departure)}{" "}
          <span className="faint numerals">{formatStretch(stretchOf(departure))}</span>
        </span>{" "}
        <span>
          {plural(affected, "step")} ({formatShare(share)}) {what}, against {usually} at other times.
          {!isOfErrors && ` p95 was ${formatDuration(during.p95_ms)}, against ${formatDuration(baseline.p95_ms)}.`}
        </span>
      </span>
      {of && (
        <Sparkline values={of.sparkline.map(isOfErrors ? errorRate : (one) => one.p95_ms)} colour="var(--warning)" />
      )}
      <span className={styles.go}>
        Drill down <ChevronRight />
      </span>
    </button>
  );
}
