import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Filters } from "../filters";

export type Apply = (changes: Filters) => void;

/** One thing to filter by: an entry under "Add filter", and a chip while it is set. */
export interface Field {
  label: string;
  Icon: LucideIcon;
  needsPayloads?: boolean;
  /** Undefined while it is not set. */
  describe: (filters: Filters) => string | undefined;
  /** The changes that unset it. */
  cleared: Filters;
  edit: (filters: Filters, apply: Apply) => ReactNode;
}
