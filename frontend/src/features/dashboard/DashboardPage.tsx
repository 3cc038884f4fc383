import { useQuery } from "@tanstack/react-query";
import { dashboardQuery } from "../../api/metrics";
import { formatDuration, plural } from "../../ui/format";
import { Page } from "../../ui/Page";
import { useProject } from "../shell/useProject";

export function DashboardPage() {
  const { project } = useProject();
  const turns = useQuery(dashboardQuery(project.id, {})).data?.latency.total;
  return (
    <Page title="Dashboard">{turns && `${plural(turns.count, "turn")}, p95 ${formatDuration(turns.p95_ms)}`}</Page>
  );
}
