import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { revokeToken, tokensQuery } from "../../api/credentials";
import { rolesQuery } from "../../api/members";
import { codeInWords } from "../../ui/format";
import { Page } from "../../ui/Page";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { mayManage } from "../members/roleTable";
import { projectName, useTenant } from "../tenant/useTenant";
import { CredentialTable } from "./CredentialTable";
import { NewTokenDialog } from "./NewTokenDialog";

export function TokensPage() {
  const { tenant, projects } = useTenant();
  const roles = useQuery(rolesQuery);
  const tokens = useQuery(tokensQuery(tenant.id));
  const [isAdding, setAdding] = useState(false);

  if (!roles.data || !tokens.data) {
    const failed = [roles, tokens].find(({ error }) => error);
    return failed?.error ? <RequestFailed error={failed.error} what="Tokens" onRetry={failed.refetch} /> : <Loading />;
  }
  const add = (
    <button type="button" className="button primary" onClick={() => setAdding(true)}>
      <Plus /> New API token
    </button>
  );
  return (
    <Page
      title="API tokens"
      lead="For scripts and the SDK. A token never outranks the member who made it, and ends when they leave."
      action={add}
    >
      <CredentialTable
        noun="API token"
        rows={tokens.data}
        columns={{
          role: ({ role, project_id }) => (
            <>
              {codeInWords(role)}
              <small>in {project_id ? projectName(project_id, projects) : "all projects"}</small>
            </>
          ),
        }}
        madeBy={({ created_by }) => created_by}
        consequence="Whatever uses it is refused from now on."
        mayRevoke={({ role }) => mayManage(roles.data, tenant.role, role)}
        revoke={({ id }) => revokeToken(tenant.id, id)}
      />
      {isAdding && <NewTokenDialog table={roles.data} onClose={() => setAdding(false)} />}
    </Page>
  );
}
