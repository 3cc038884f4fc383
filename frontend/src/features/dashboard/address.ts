import type { Label, Labels, Selection } from "../../api/metrics";

export const LABELS: Label[] = ["kind", "name", "model", "service", "environment", "release"];

const TEXTS = ["from", "to", ...LABELS, "status"] as const;
const NUMBERS = ["min_duration_ms", "max_duration_ms", "min_first_token_ms"] as const;
const SELECTED = "sel_";
const ATTRIBUTE = `${SELECTED}attribute`;
const FACTOR = `${SELECTED}factor`;
const USUAL_GROUP = "name";

/** All that the dashboard's address holds, but for the time range. The server checks the values. */
export interface View {
  labels: Labels;
  group: Label;
  /** With the labels, which hold for it too. */
  selection: Selection | undefined;
  /** The selection's labels that came from clicks on factors. */
  factored: Label[];
}

export interface Address {
  search: string;
  hash: string;
}

function read(given: URLSearchParams, names: readonly string[], prefix = ""): [string, string][] {
  return names.flatMap((name) => (given.has(prefix + name) ? [[name, given.get(prefix + name) ?? ""]] : []));
}

export function readView({ search, hash }: Address): View {
  const given = new URLSearchParams(search);
  const labels: Labels = Object.fromEntries(read(given, LABELS));
  const attribute = new URLSearchParams(hash.slice(1)).getAll(ATTRIBUTE);
  const numbers = read(given, NUMBERS, SELECTED).map(([name, text]) => [name, Number(text)] as const);
  const selected: Selection = {
    ...Object.fromEntries(read(given, TEXTS, SELECTED)),
    ...Object.fromEntries(numbers.filter(([, number]) => Number.isFinite(number))),
    ...(given.get(`${SELECTED}turns`) === "true" && { turns: true }),
    ...(attribute.length > 0 && { attribute }),
  };
  return {
    labels,
    group: LABELS.find((label) => label === given.get("group")) ?? USUAL_GROUP,
    selection: Object.keys(selected).length > 0 ? { ...labels, ...selected } : undefined,
    factored: LABELS.filter((label) => label in selected && given.getAll(FACTOR).includes(label)),
  };
}

/** Keeps whatever else `search` has. Attributes are payload, so they go in the fragment, which is never sent. */
export function viewAddress(search: string, { labels, group, selection = {}, factored }: View): Address {
  const { attribute = [], ...plain } = selection;
  const isOurs = (name: string) => name.startsWith(SELECTED) || [...LABELS, "group"].includes(name);
  const entries = [
    ...[...new URLSearchParams(search)].filter(([name]) => !isOurs(name)),
    ...Object.entries({ ...labels, group: group === USUAL_GROUP ? undefined : group }),
    ...Object.entries(plain).map(([name, value]) => [SELECTED + name, value]),
    ...factored.filter((label) => label in selection).map((label) => [FACTOR, label]),
  ];
  const inFragment = attribute.map((one) => [ATTRIBUTE, one]);
  return { search: written("?", entries), hash: written("#", inFragment) };
}

function written(prefix: string, entries: unknown[][]): string {
  const given = entries.filter(([, value]) => value !== undefined).map((entry) => entry.map(String));
  return given.length > 0 ? prefix + new URLSearchParams(given) : "";
}
