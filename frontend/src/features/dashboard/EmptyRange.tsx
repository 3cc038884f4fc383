import { useQuery } from "@tanstack/react-query";
import { ChartNoAxesColumn } from "lucide-react";
import { Link } from "react-router";
import { allTimeQuery } from "../../api/metrics";
import { paths } from "../../paths";
import { formatStretch, timeAxis } from "../../ui/charts/timeAxis";
import { Loading, Placeholder } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTimeRange } from "../range";
import { useProject } from "../shell/useProject";
import { busyStretch } from "./measures";
import { useView } from "./useView";

export function EmptyRange() {
  const { project } = useProject();
  const { labels, change } = useView();
  const { setRange } = useTimeRange();
  const { data, error, refetch } = useQuery(allTimeQuery(project.id, labels));
  if (error) return <RequestFailed error={error} what="The dashboard" onRetry={refetch} />;
  if (!data) return <Loading />;

  if (data.total.count > 0) {
    const busy = busyStretch(timeAxis({ ...data, starts: data.buckets.map(({ start }) => start) }), data.buckets);
    const action = (
      <button type="button" className="button primary" onClick={() => setRange(busy.from, busy.to)}>
        Show {formatStretch(busy)}
      </button>
    );
    return (
      <Placeholder Icon={ChartNoAxesColumn} title="Nothing in this range" action={action}>
        There are steps at other times.
      </Placeholder>
    );
  }
  if (Object.keys(labels).length > 0) {
    const action = (
      <button type="button" className="button" onClick={() => change({ labels: {}, selection: undefined })}>
        Clear the filters
      </button>
    );
    return (
      <Placeholder Icon={ChartNoAxesColumn} title="Nothing matches these filters" action={action}>
        No step has all of them, in this range or any other.
      </Placeholder>
    );
  }
  const action = (
    <Link className="button primary" to={paths.connect(project.id)}>
      Connect an agent
    </Link>
  );
  return (
    <Placeholder Icon={ChartNoAxesColumn} title="Nothing recorded yet" action={action}>
      Latency, errors and cost appear here with the first conversation.
    </Placeholder>
  );
}
