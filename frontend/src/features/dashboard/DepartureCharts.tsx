import { useQuery } from "@tanstack/react-query";
import { type Dashboard, type Departure, dashboardQuery } from "../../api/metrics";
import { useTimeRange } from "../range";
import { useProject } from "../shell/useProject";
import { ErrorChart, LatencyChart, LatencyHeatMap } from "./Charts";
import styles from "./Departures.module.css";
import { fineStep } from "./measures";
import { useView } from "./useView";

/** The operation alone, since one slow step can be lost in the latency of whole turns. */
export function DepartureCharts({ departure, within }: { departure: Departure; within: Dashboard }) {
  const { project } = useProject();
  const { labels } = useView();
  const { from, to, compare, refreshMs } = useTimeRange();
  const operation = { kind: departure.kind, name: departure.name };
  // Where the range is open, the server closes it as it did for the other charts.
  const range = { from, to, step: fineStep(from, to), compare };
  const { data, error } = useQuery({
    ...dashboardQuery(project.id, { ...range, ...labels, ...operation, group_by: "name" }),
    ...(refreshMs && { refetchInterval: refreshMs }),
  });
  const Second = departure.metric === "errors" ? ErrorChart : LatencyHeatMap;
  return (
    <div className={styles.charts}>
      {data?.step === within.step ? (
        <>
          <LatencyChart data={data} operation={operation} />
          <Second data={data} operation={operation} />
        </>
      ) : (
        <p className="faint">{error?.message}</p>
      )}
    </div>
  );
}
