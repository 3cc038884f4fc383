import { useQuery } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { Outlet, Route, Routes, useOutletContext, useParams } from "react-router";
import { pollStanding } from "../../api/queryClient";
import { may } from "../../api/roles";
import { tenantsQuery } from "../../api/tenants";
import type { Project } from "../../api/types";
import { Loading, Placeholder } from "../../ui/Placeholder";
import { recall } from "../../ui/preferences";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";
import { AuditPage } from "../audit/AuditPage";
import { TokensPage } from "../credentials/TokensPage";
import { MembersPage } from "../members/MembersPage";
import { SettingsFrame } from "../settings/SettingsFrame";
import { type Section, TENANT_SECTIONS } from "../settings/sections";
import { Missing, useLastSeen } from "../shell/Missing";
import { NotFoundPage } from "../shell/NotFoundPage";
import { homeProject, projectsOf } from "../shell/projectChoice";
import { RoleChange } from "../shell/RoleChange";
import { ProjectsPage } from "./ProjectsPage";
import { TenantPage } from "./TenantPage";
import { type TenantContext, useTenant } from "./useTenant";

const PAGES = {
  "": <TenantPage />,
  "/projects": <ProjectsPage />,
  "/members": <MembersPage />,
  "/tokens": <TokensPage />,
  "/audit": <AuditPage />,
};

export function TenantSettings() {
  const { tenantId } = useParams();
  const projects = projectsOf(tenantId, useOutletContext<Project[]>());
  const { data: tenants, error, refetch } = useQuery({ ...tenantsQuery, refetchInterval: pollStanding });
  const tenant = tenants?.find(({ id }) => id === tenantId);
  const lastSeen = useLastSeen(tenantId, tenant);
  if (!tenants) return error ? <RequestFailed error={error} what="Tenants" onRetry={refetch} /> : <Loading />;
  if (!tenant) return <Missing what="Tenant" lastSeen={lastSeen} />;

  return (
    <>
      <RoleChange key={tenant.id} within={tenant} />
      <SettingsFrame project={homeProject(projects, recall("project"))} tenant={tenant}>
        <Routes>
          <Route element={<Outlet context={{ tenant, projects } satisfies TenantContext} />}>
            {TENANT_SECTIONS.map((section) => (
              <Route
                key={section.path}
                path={section.path}
                element={<IfAllowed section={section}>{PAGES[section.path]}</IfAllowed>}
              />
            ))}
          </Route>
          <Route path="*" element={<NotFoundPage />} />
        </Routes>
      </SettingsFrame>
    </>
  );
}

function IfAllowed({ section: { name, need }, children }: { section: Section; children: ReactNode }) {
  const { tenant } = useTenant();
  useTitle(name, tenant.name);
  if (!need || may(need, tenant)) return children;
  return (
    <Placeholder Icon={Lock} title="You do not have access to this">
      Only an admin of the whole of {tenant.name} can open this page.
    </Placeholder>
  );
}
