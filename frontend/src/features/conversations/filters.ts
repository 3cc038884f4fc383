import type { ConversationQuery, Kind } from "../../api/types";

const HOUR_MS = 3_600_000;

export const RANGES = [
  { name: "15m", label: "Last 15 minutes", ms: HOUR_MS / 4 },
  { name: "1h", label: "Last hour", ms: HOUR_MS },
  { name: "24h", label: "Last 24 hours", ms: 24 * HOUR_MS },
  { name: "7d", label: "Last 7 days", ms: 7 * 24 * HOUR_MS },
  { name: "30d", label: "Last 30 days", ms: 30 * 24 * HOUR_MS },
];

const IN_QUERY = ["range", "from", "to", "kind", "name", "status", "min_duration_ms", "trace_id"] as const;
/** A browser never sends the fragment, so these reach no proxy's log. */
const IN_FRAGMENT = ["user_id", "external_id", "tag", "score", "min_score", "max_score"] as const;

export type FilterName = (typeof IN_QUERY)[number] | (typeof IN_FRAGMENT)[number];
/** As written in the address. The server checks the values, and says what is wrong with one. */
export type Filters = Partial<Record<FilterName, string>>;

interface Address {
  search: string;
  hash: string;
}

export function readFilters({ search, hash }: Address): Filters {
  return { ...read(IN_QUERY, search), ...read(IN_FRAGMENT, hash.slice(1)) };
}

export function filtersAddress(filters: Filters): Address {
  return { search: write(IN_QUERY, filters, "?"), hash: write(IN_FRAGMENT, filters, "#") };
}

function read(names: readonly FilterName[], text: string): Filters {
  const given = new URLSearchParams(text);
  return Object.fromEntries(names.map((name) => [name, given.get(name)]).filter(([, value]) => value));
}

function write(names: readonly FilterName[], filters: Filters, prefix: string): string {
  const given = new URLSearchParams(names.flatMap((name) => (filters[name] ? [[name, filters[name]]] : [])));
  return given.size > 0 ? prefix + given : "";
}

export function rangeOf(filters: Filters) {
  return RANGES.find(({ name }) => name === filters.range);
}

export function searchBody(filters: Filters, now: number): ConversationQuery {
  const { range: _, kind, status, min_duration_ms, min_score, max_score, ...asWritten } = filters;
  const range = rangeOf(filters);
  return {
    ...asWritten,
    ...(range && { from: new Date(now - range.ms).toISOString(), to: undefined }),
    kind: kind as Kind | undefined,
    status: status === "error" ? status : undefined,
    min_duration_ms: numberIn(min_duration_ms),
    min_score: numberIn(min_score),
    max_score: numberIn(max_score),
  };
}

function numberIn(text: string | undefined): number | undefined {
  return text === undefined ? undefined : Number(text);
}

export function describeScoreFilter({ score, min_score, max_score }: Filters): string | undefined {
  return score && [score, min_score && `≥ ${min_score}`, max_score && `≤ ${max_score}`].filter(Boolean).join(" ");
}
