import type { ReactNode } from "react";
import { Link, useLocation } from "react-router";
import { may } from "../../api/roles";
import type { Ability, Project } from "../../api/types";
import { paths } from "../../paths";
import styles from "./Settings.module.css";
import { PROJECT_SECTIONS, type Section, TENANT_SECTIONS } from "./sections";

interface Standing {
  id: string;
  name: string;
  abilities: Ability[];
}

interface Props {
  project: Project | undefined;
  tenant: Standing;
  children: ReactNode;
}

/** One sidebar for a project's settings and its tenant's, so that each is a click from the other. */
export function SettingsFrame({ project, tenant, children }: Props) {
  return (
    <div className={styles.frame}>
      <div className={styles.sidebar}>
        {project && <Group noun="Project" of={project} base={paths.settings(project.id)} sections={PROJECT_SECTIONS} />}
        <Group noun="Tenant" of={tenant} base={paths.tenantSettings(tenant.id)} sections={TENANT_SECTIONS} />
      </div>
      {children}
    </div>
  );
}

function Group({ noun, of, base, sections }: { noun: string; of: Standing; base: string; sections: Section[] }) {
  const here = useLocation().pathname.replace(/\/$/, "");
  return (
    <nav className={styles.sections} aria-label={`${noun} settings`}>
      <p className="menu-heading one-line">
        {noun}
        <span> · {of.name}</span>
      </p>
      {sections
        .filter(({ need }) => !need || may(need, of))
        .map(({ path, name, Icon }) => (
          <Link
            key={path}
            className="menu-item"
            to={base + path}
            {...(base + path === here && { "aria-current": "page", ref: reveal })}
          >
            <Icon /> {name}
          </Link>
        ))}
    </nav>
  );
}

/** On a narrow screen each group is one line, which scrolls. */
function reveal(link: HTMLAnchorElement | null) {
  link?.scrollIntoView({ block: "nearest", inline: "center" });
}
