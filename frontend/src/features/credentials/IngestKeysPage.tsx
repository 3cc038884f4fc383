import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { createIngestKey, ingestKeysQuery, revokeIngestKey } from "../../api/credentials";
import { may } from "../../api/roles";
import { Ago } from "../../ui/Ago";
import { Notice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";
import { useProject } from "../shell/useProject";
import { CredentialTable } from "./CredentialTable";
import { NewCredentialDialog } from "./NewCredentialDialog";

export function IngestKeysPage() {
  const { project } = useProject();
  const isAllowed = may("manage_project", project);
  const [isAdding, setAdding] = useState(false);
  useTitle("Ingest keys", project.name);
  const add = (
    <button type="button" className="button primary" onClick={() => setAdding(true)}>
      <Plus /> New ingest key
    </button>
  );
  return (
    <Page title="Ingest keys" lead={`A key can send to ${project.name}, and read nothing.`} action={isAllowed && add}>
      {isAllowed ? <Keys projectId={project.id} /> : <Notice tone="neutral">Only an admin can see these.</Notice>}
      {isAdding && (
        <NewCredentialDialog
          noun="ingest key"
          example="Production"
          usualDays="never"
          use="The Connect page shows where it goes."
          create={async (wanted) => (await createIngestKey(project.id, wanted)).key}
          onClose={() => setAdding(false)}
        />
      )}
    </Page>
  );
}

function Keys({ projectId }: { projectId: string }) {
  const { data: keys, error, refetch } = useQuery(ingestKeysQuery(projectId));
  if (!keys) return error ? <RequestFailed error={error} what="Ingest keys" onRetry={refetch} /> : <Loading />;
  return (
    <CredentialTable
      noun="ingest key"
      rows={keys}
      columns={{ created: ({ created_at }) => <Ago time={created_at} /> }}
      consequence="Spans that are sent with it are refused from now on."
      revoke={({ id }) => revokeIngestKey(projectId, id)}
    />
  );
}
