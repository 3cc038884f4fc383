import { useQuery } from "@tanstack/react-query";
import { Check, ChevronsUpDown, Plus, Settings } from "lucide-react";
import { Link } from "react-router";
import { may } from "../../api/roles";
import { tenantsQuery } from "../../api/tenants";
import type { Project } from "../../api/types";
import { paths } from "../../paths";
import { Popover } from "../../ui/Popover";
import { byTenant } from "./projectChoice";
import styles from "./Shell.module.css";

interface Props {
  projects: Project[];
  current: Project | undefined;
  /** Given on a tenant's own pages. */
  tenantId: string | undefined;
}

export function ProjectSwitcher({ projects, current, tenantId }: Props) {
  // A project names its tenant, so its pages need not wait for this.
  const { data: tenants } = useQuery({ ...tenantsQuery, enabled: tenantId !== undefined || projects.length === 0 });
  if (projects.length === 0 && !tenants?.length) return null;
  const trigger = (
    <>
      <span className="for-screen-readers">Switch project: </span>
      {current && <span className="one-line faint">{current.tenant.name} /</span>}
      <span className="one-line">{(current ?? tenants?.find(({ id }) => id === tenantId))?.name ?? "Projects"}</span>
      <ChevronsUpDown className="faint" />
    </>
  );
  return (
    <Popover label="Projects" trigger={trigger} triggerClass={styles.switcher}>
      {(close) => <Choices all={projects} currentId={current?.id} onChoose={close} />}
    </Popover>
  );
}

function Choices({ all, currentId, onChoose }: { all: Project[]; currentId?: string; onChoose: () => void }) {
  const { data: tenants = [] } = useQuery(tenantsQuery);
  return byTenant(all, tenants).map(({ tenant, projects }) => {
    const standing = projects[0] ?? tenants.find(({ id }) => id === tenant.id);
    return (
      <section key={tenant.id} className="menu-section" aria-label={tenant.name}>
        <h2 className="menu-heading one-line">{tenant.name}</h2>
        {projects.map(({ id, name, is_demo }) => (
          <Link
            key={id}
            to={paths.conversations(id)}
            className="menu-item"
            aria-current={id === currentId}
            onClick={onChoose}
          >
            <span className="one-line">{name}</span>
            {is_demo && (
              <span className="badge" data-tone="warning">
                Demo data
              </span>
            )}
            {id === currentId && <Check />}
          </Link>
        ))}
        {standing && may("manage_tenant", standing) && (
          <Link to={`${paths.tenantProjects(tenant.id)}?new`} className="menu-item faint" onClick={onChoose}>
            <Plus /> New project
          </Link>
        )}
        <Link to={paths.tenantSettings(tenant.id)} className="menu-item faint" onClick={onChoose}>
          <Settings /> Tenant settings
        </Link>
      </section>
    );
  });
}
