import { may } from "../../api/roles";
import { Notice } from "../../ui/Notice";
import { Page, Topic } from "../../ui/Page";
import { useTitle } from "../../ui/useTitle";
import { useProject } from "../shell/useProject";
import { EndUserForm } from "./EndUserForm";
import { History } from "./History";
import { ListForm } from "./ListForm";

export function ErasurePage() {
  const { project } = useProject();
  useTitle("Erasure", project.name);
  return (
    <Page title="Erasure" lead="Remove a person's conversations from every store, and get a signed receipt.">
      {may("erase", project) ? (
        <>
          <Topic
            title="One end user"
            lead={`Export or erase every conversation that they took part in, in all projects of ${project.tenant.name}.`}
          >
            <EndUserForm project={project} />
          </Topic>
          <Topic title="A list" lead="One id a line, CSV with any separator, or a JSON array.">
            <ListForm project={project} />
          </Topic>
          <Topic title="History" lead="Of the whole tenant. It does not record who was erased.">
            <History project={project} />
          </Topic>
        </>
      ) : (
        <Notice tone="neutral">Only an admin of the whole tenant can erase, or export an end user.</Notice>
      )}
    </Page>
  );
}
