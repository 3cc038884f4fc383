import { useId, useState } from "react";
import { changeView, type SavedView, saveView } from "../../../api/savedViews";
import { ErrorNotice } from "../../../ui/ErrorNotice";
import { useProject } from "../../shell/useProject";
import { type Filters, typed } from "../filters";
import styles from "./SavedViews.module.css";
import { useViewChange } from "./useViewChange";
import { ViewNameInput } from "./ViewNameInput";

interface Props {
  views: SavedView[];
  filters: Filters;
  onSaved: () => void;
}

export function SaveViewForm({ views, filters, onSaved }: Props) {
  const { project } = useProject();
  const id = useId();
  const [name, setName] = useState("");
  const namesake = views.find((view) => view.may_change && view.name.toLowerCase() === name.trim().toLowerCase());
  const save = useViewChange<void>(() => {
    const view = { name, filters: typed(filters) };
    return namesake ? changeView(namesake.id, view) : saveView(project.id, view);
  });
  return (
    <form
      className={`menu-section ${styles.form}`}
      onSubmit={(event) => {
        event.preventDefault();
        if (!save.isPending) save.mutate(undefined, { onSuccess: onSaved });
      }}
    >
      <label className="field" htmlFor={id}>
        Save these filters and range as
      </label>
      <div className={styles.line}>
        <ViewNameInput id={id} placeholder="Name" value={name} onChange={(event) => setName(event.target.value)} />
        <button type="submit" className="button primary" aria-disabled={save.isPending}>
          {namesake && !save.isPending ? "Replace" : "Save"}
        </button>
      </div>
      <ErrorNotice error={save.error} />
    </form>
  );
}
