import { useQuery } from "@tanstack/react-query";
import { Bookmark, ChevronDown } from "lucide-react";
import { may } from "../../../api/roles";
import { savedViewsQuery } from "../../../api/savedViews";
import type { Project } from "../../../api/types";
import { ErrorNotice } from "../../../ui/ErrorNotice";
import { Popover } from "../../../ui/Popover";
import { areAlike, type Filters, type TypedFilters } from "../filters";
import styles from "./SavedViews.module.css";
import { SaveViewForm } from "./SaveViewForm";
import { ViewItem } from "./ViewItem";

interface Props {
  project: Project;
  filters: Filters;
  onOpen: (filters: TypedFilters) => void;
}

export function SavedViews({ project, filters, onOpen }: Props) {
  const { data: views } = useQuery(savedViewsQuery(project.id));
  const open = views?.find((view) => areAlike(view.filters, filters));
  const trigger = (
    <>
      <Bookmark className="faint" />
      {open && <span className="for-screen-readers">Saved views: </span>}
      <bdi className="one-line">{open?.name ?? "Saved views"}</bdi>
      <ChevronDown className="faint" />
    </>
  );
  return (
    <Popover label="Saved views" trigger={trigger} triggerClass={`button ${styles.trigger}`}>
      {(close) => <ViewMenu project={project} filters={filters} onOpen={onOpen} close={close} />}
    </Popover>
  );
}

/** Asks again at each opening, so that a teammate's views appear. */
function ViewMenu({ project, filters, onOpen, close }: Props & { close: () => void }) {
  const { data: views, error } = useQuery(savedViewsQuery(project.id));
  return (
    <>
      <div className="menu-section">
        <h2 className="menu-heading">Shared with this project</h2>
        <ErrorNotice error={error} />
        {!error && !views?.length && <p className={styles.none}>{views ? "No saved views yet." : "Loading…"}</p>}
        <ul className={styles.views}>
          {views?.map((view) => (
            <ViewItem
              key={view.id}
              view={view}
              isOpen={areAlike(view.filters, filters)}
              onOpen={() => {
                close();
                onOpen(view.filters);
              }}
            />
          ))}
        </ul>
      </div>
      {may("annotate", project) && <SaveViewForm views={views ?? []} filters={filters} onSaved={close} />}
    </>
  );
}
