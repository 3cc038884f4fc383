import type { Erasure } from "../../api/erasures";
import { codeInWords, plural } from "../../ui/format";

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

/** The counts of each store, under the names that the screens use. */
export function inWords(counts: Record<string, number>): Record<string, number> {
  const named = Object.entries(counts).map(([store, count]) => [
    store === "events" ? "Steps" : codeInWords(store),
    count,
  ]);
  return Object.fromEntries(named);
}
