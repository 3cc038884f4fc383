import type { Erasure } from "../../api/erasures";
import { plural } from "../../ui/format";

export const MAX_IDS = 10_000;

export const STATUSES = {
  pending: { label: "In progress", tone: "info" },
  complete: { label: "Complete", tone: "success" },
  failed: { label: "Failed, will try again", tone: "danger" },
  held: { label: "Under legal hold", tone: "warning" },
} as const;

export const STAGES: Record<Erasure["stage"], string> = {
  waiting: "Waiting for spans that arrived earlier to be indexed",
  erasing: "Erasing",
  clearing: "Deleting stored objects, and checking that nothing is left",
  held: "Waiting for legal holds to be released",
  done: "Done",
};

export function subjectOf({ scope, asked }: Erasure): string {
  if (scope === "project" || scope === "tenant") return `A ${scope}`;
  return plural(asked, scope === "end_users" ? "end user" : "conversation");
}
