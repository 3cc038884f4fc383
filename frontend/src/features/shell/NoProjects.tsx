import { useQuery } from "@tanstack/react-query";
import { FolderOpen, Plus, Users } from "lucide-react";
import { Link, Navigate } from "react-router";
import { may } from "../../api/roles";
import { tenantsQuery } from "../../api/tenants";
import { paths } from "../../paths";
import { Loading, Placeholder } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";
import { useSession } from "../login/useSession";
import { NotFoundPage } from "./NotFoundPage";

export function NoProjects({ tenantId }: { tenantId: string | undefined }) {
  const { data, error, refetch } = useQuery(tenantsQuery);
  const isOperator = useSession()?.is_operator;
  useTitle("No projects");
  if (!data) return error ? <RequestFailed error={error} what="Tenants" onRetry={refetch} /> : <Loading />;
  const tenants = data.filter(({ id }) => !tenantId || id === tenantId);
  const managed = tenants.find((tenant) => may("manage_tenant", tenant));

  if (managed) {
    const create = (
      <Link to={`${paths.tenantProjects(managed.id)}?new`} className="button primary">
        <Plus /> Create a project
      </Link>
    );
    return (
      <Placeholder Icon={FolderOpen} title={`${managed.name} has no projects yet`} action={create}>
        A project holds the conversations of one agent, with its own ingest keys, alerts and retention.
      </Placeholder>
    );
  }
  if (tenants[0]) {
    return (
      <Placeholder Icon={FolderOpen} title="You have no projects yet">
        Ask an admin of {tenants[0].name} to create one, or to give you a role in one.
      </Placeholder>
    );
  }
  if (tenantId) return <NotFoundPage what="Tenant" />;
  if (isOperator) return <Navigate to={paths.operator} replace />;
  return (
    <Placeholder Icon={Users} title="You are not in a tenant yet">
      Projects belong to tenants. Ask an admin of yours for an invitation, or whoever runs this server for a new tenant.
    </Placeholder>
  );
}
