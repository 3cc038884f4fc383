import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { dashboardQuery } from "../../api/metrics";
import { Notice } from "../../ui/Notice";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";
import { TimeRangePicker, useTimeRange } from "../range";
import { useProject } from "../shell/useProject";
import { Board } from "./Board";
import styles from "./DashboardPage.module.css";
import { DrillDown } from "./drilldown/DrillDown";
import { EmptyRange } from "./EmptyRange";
import { LabelFilters } from "./LabelFilters";
import { fineStep } from "./measures";
import { useView } from "./useView";

export function DashboardPage() {
  const { project } = useProject();
  const { from, to, compare, refreshMs } = useTimeRange();
  const { labels, group, selection, change } = useView();
  const { data, error, refetch, isPlaceholderData } = useQuery({
    ...dashboardQuery(project.id, { from, to, step: fineStep(from, to), ...labels, group_by: group, compare }),
    ...(refreshMs && { refetchInterval: refreshMs }),
  });
  useTitle("Dashboard", project.name);
  const scroller = useRef<HTMLDivElement>(null);
  const filtered = JSON.stringify(labels);
  // A filter chosen in the table, far down the page, changes the charts at the top.
  useEffect(() => {
    if (filtered !== "{}") scroller.current?.scrollTo({ top: 0 });
  }, [filtered]);

  function content() {
    if (data) return data.steps.total.count > 0 ? <Board data={data} /> : <EmptyRange />;
    if (!error) return <Loading />;
    const wayOut = (
      <button type="button" className="button" onClick={() => change({ labels: {}, selection: undefined }, "")}>
        Reset the dashboard
      </button>
    );
    return <RequestFailed error={error} what="The dashboard" onRetry={refetch} wayOut={wayOut} />;
  }

  return (
    <>
      <header className={styles.header} data-busy={isPlaceholderData}>
        <h1>Dashboard</h1>
        <LabelFilters choices={data?.labels} />
        <TimeRangePicker withCompare />
      </header>
      {data && error && (
        <Notice tone="warning" role="status" banner>
          These figures could not be refreshed. {error.message}
        </Notice>
      )}
      <div className={styles.body}>
        <div ref={scroller} className={styles.scroller} aria-busy={isPlaceholderData}>
          {content()}
        </div>
        {selection && (
          <DrillDown
            key={`${selection.from} ${selection.to}`}
            selection={selection}
            departures={data?.departures ?? []}
          />
        )}
      </div>
    </>
  );
}
