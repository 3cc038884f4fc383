import { useMemo } from "react";
import type { Dashboard } from "../../api/metrics";
import { ChartGroup } from "../../ui/charts/ChartGroup";
import { stretchOf, timeAxis } from "../../ui/charts/timeAxis";
import { ErrorChart, FirstTokenChart, LatencyChart, LatencyHeatMap, ThroughputChart } from "./Charts";
import { Costliest } from "./Costliest";
import styles from "./DashboardPage.module.css";
import { Departures } from "./Departures";
import { GroupChart, ModelCharts } from "./GroupedCharts";
import { Headline } from "./Headline";
import { Operations } from "./Operations";
import { selectedStretch } from "./selection";
import { useView } from "./useView";

export function Board({ data }: { data: Dashboard }) {
  const { selection } = useView();
  const axis = useMemo(() => timeAxis(data), [data]);
  const marks = new Map(data.departures.map((one) => [one.from + one.to, stretchOf(one)]));
  return (
    <ChartGroup shared={{ axis, marks: [...marks.values()], selected: selectedStretch(selection) }}>
      <div className={styles.board}>
        <Departures data={data} />
        <Headline data={data} />
        <LatencyChart data={data} />
        <LatencyHeatMap data={data} />
        <ThroughputChart data={data} />
        <ErrorChart data={data} />
        <FirstTokenChart data={data} />
        <GroupChart data={data} />
        <ModelCharts data={data} />
        <Operations operations={data.operations} />
        <Costliest />
      </div>
    </ChartGroup>
  );
}
