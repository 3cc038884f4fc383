import { useOutletContext } from "react-router";
import type { Project, Stats } from "../../api/types";

export interface ProjectContext {
  project: Project;
  /** Kept fresh by polling. Undefined until the first answer. */
  stats: Stats | undefined;
}

/** For the pages within ProjectLayout. */
export function useProject(): ProjectContext {
  return useOutletContext();
}
