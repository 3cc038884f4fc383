import { Check, ChevronsUpDown } from "lucide-react";
import { Link } from "react-router";
import type { Project } from "../../api/types";
import { paths } from "../../paths";
import { Popover } from "../../ui/Popover";
import { byTenant } from "./projectChoice";
import styles from "./Shell.module.css";

export function ProjectSwitcher({ projects, current }: { projects: Project[]; current: Project | undefined }) {
  const trigger = (
    <>
      <span className="for-screen-readers">Switch project: </span>
      {current && <span className="one-line faint">{current.tenant.name} /</span>}
      <span className="one-line">{current?.name ?? "Projects"}</span>
      <ChevronsUpDown className="faint" />
    </>
  );
  return (
    <Popover label="Projects" trigger={trigger} triggerClass={styles.switcher}>
      {(close) =>
        byTenant(projects).map(({ tenant, projects }) => (
          <section key={tenant.id} className="menu-section" aria-label={tenant.name}>
            <h2 className="menu-heading one-line">{tenant.name}</h2>
            {projects.map(({ id, name, is_demo }) => (
              <Link
                key={id}
                to={paths.conversations(id)}
                className="menu-item"
                aria-current={id === current?.id}
                onClick={close}
              >
                <span className="one-line">{name}</span>
                {is_demo && (
                  <span className="badge" data-tone="warning">
                    Demo data
                  </span>
                )}
                {id === current?.id && <Check />}
              </Link>
            ))}
          </section>
        ))
      }
    </Popover>
  );
}
