import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type AlertFilters, type AlertMetric, lastDayQuery } from "../../api/alerts";
import { plural } from "../../ui/format";
import { useProject } from "../shell/useProject";
import { formatAmount, METRICS } from "./words";

/** Shows what is usual, and gives away a filter that matches nothing. */
export function LastDay({ metric, filters }: { metric: AlertMetric; filters: AlertFilters }) {
  const query = lastDayQuery(useProject().project.id, filters);
  const { data: total } = useQuery({ ...query, placeholderData: keepPreviousData });
  if (!total) return <p className="faint">&nbsp;</p>;
  if (total.count === 0) return <p className="faint">Nothing matched this in the last 24 hours.</p>;
  const measures = { ...total, error_rate: total.errors / total.count };
  return (
    <p className="faint">
      In the last 24 hours: {plural(total.count, "event")}
      {metric !== "silence" && `, ${METRICS[metric].label.toLowerCase()} ${formatAmount(metric, measures[metric])}`}.
    </p>
  );
}
