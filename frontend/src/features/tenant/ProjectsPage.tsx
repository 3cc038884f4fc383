import { Plus } from "lucide-react";
import { Link, useSearchParams } from "react-router";
import { may } from "../../api/roles";
import { paths } from "../../paths";
import { DataTable } from "../../ui/DataTable";
import { codeInWords } from "../../ui/format";
import { Page } from "../../ui/Page";
import { formatPeriod } from "../../ui/period";
import { NewProjectDialog } from "./NewProjectDialog";
import { useTenant } from "./useTenant";

export function ProjectsPage() {
  const { tenant, projects } = useTenant();
  // In the address, so that the switcher can lead straight to the dialog.
  const [search, setSearch] = useSearchParams();
  const mayCreate = may("manage_tenant", tenant);
  const create = (
    <button type="button" className="button primary" onClick={() => setSearch("new", { replace: true })}>
      <Plus /> New project
    </button>
  );
  return (
    <Page
      title="Projects"
      lead="Each holds the conversations of one agent, with its own ingest keys, alerts and retention."
      action={mayCreate && create}
    >
      <DataTable
        label="Projects"
        rows={projects}
        none={mayCreate ? "No projects yet." : `You have none yet. Ask an admin of ${tenant.name}.`}
        columns={{
          project: ({ id, name, slug }) => (
            <>
              <Link className="link" to={paths.conversations(id)}>
                {name}
              </Link>
              <small>{slug}</small>
            </>
          ),
          your_role: ({ role }) => codeInWords(role),
          retention: ({ retention_seconds }) => codeInWords(formatPeriod(retention_seconds)),
        }}
        actions={({ id, name }) => (
          <Link className="button small" to={paths.settings(id)} aria-label={`Settings of ${name}`}>
            Settings
          </Link>
        )}
      />
      {mayCreate && search.has("new") && <NewProjectDialog onClose={() => setSearch("", { replace: true })} />}
    </Page>
  );
}
