import { Page } from "../../ui/Page";
import { useTitle } from "../../ui/useTitle";
import { useProject } from "../shell/useProject";

export function AlertsPage() {
  const { project } = useProject();
  useTitle("Alerts", project.name);
  return (
    <Page title="Alerts" lead="One message when latency, errors, cost or silence cross a line, and one on recovery.">
      {null}
    </Page>
  );
}
