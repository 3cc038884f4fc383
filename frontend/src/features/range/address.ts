import { type RangeChoice, readChoice } from "./range";

export const REFRESHES = [
  { name: "10s", label: "Every 10 seconds", ms: 10_000 },
  { name: "30s", label: "Every 30 seconds", ms: 30_000 },
  { name: "1m", label: "Every minute", ms: 60_000 },
  { name: "5m", label: "Every 5 minutes", ms: 300_000 },
];

/** All that the address says of time. */
export interface RangeSettings extends RangeChoice {
  refresh?: string;
  compare?: string;
}

export const NO_CHOICE: RangeChoice = { range: undefined, from: undefined, to: undefined };

export function readSettings(search: string): RangeSettings {
  const given = new URLSearchParams(search);
  const refresh = REFRESHES.find(({ name }) => name === given.get("refresh"))?.name;
  const compare = ["true", "1"].includes(given.get("compare") ?? "");
  return { ...readChoice(search), ...(refresh && { refresh }), ...(compare && { compare: "true" }) };
}

/** A query string with these changes made, and all else in it kept. */
export function changedSearch(search: string, changes: RangeSettings): string {
  const given = new URLSearchParams(search);
  for (const [name, value] of Object.entries(changes)) {
    if (value) given.set(name, value);
    else given.delete(name);
  }
  return given.size > 0 ? `?${given}` : "";
}

export type Moment = string | number | Date;

export function fixedChoice(from: Moment | undefined, to: Moment | undefined): RangeChoice {
  if (from === undefined && to === undefined) return { range: "all" };
  const [start, end] = [from, to].map((time) => (time === undefined ? time : new Date(time).toISOString()));
  return { from: start, to: end };
}

/** For a link to a window of time: `?from=…&to=…`, with its question mark. */
export function rangeSearch(from: Moment | undefined, to: Moment | undefined): string {
  return changedSearch("", fixedChoice(from, to));
}
