import { useQuery } from "@tanstack/react-query";
import { destinationsQuery, rulesQuery } from "../../api/alerts";
import { may } from "../../api/roles";
import { Notice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";
import { useProject } from "../shell/useProject";
import { Destinations } from "./Destinations";
import { History } from "./History";
import { Rules } from "./Rules";

export function AlertsPage() {
  const { project } = useProject();
  const rules = useQuery(rulesQuery(project.id));
  const destinations = useQuery(destinationsQuery(project.id));
  const mayManage = may("manage_project", project);
  useTitle("Alerts", project.name);

  if (!rules.data || !destinations.data) {
    const failed = [rules, destinations].find(({ error }) => error);
    return failed?.error ? <RequestFailed error={failed.error} what="Alerts" onRetry={failed.refetch} /> : <Loading />;
  }
  return (
    <Page
      key={project.id}
      title="Alerts"
      lead="One message when latency, errors, cost or silence cross a line, and one on recovery. Messages hold no payload text."
    >
      {!mayManage && <Notice tone="neutral">Only an admin of {project.tenant.name} can change these.</Notice>}
      <Rules rules={rules.data} destinations={destinations.data} mayManage={mayManage} />
      <Destinations destinations={destinations.data} mayManage={mayManage} />
      <History />
    </Page>
  );
}
