import { formatExact } from "../../api/exactJson";

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An array's or an object's entries. Anything else has none. */
export function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === "object" && value !== null ? Object.entries(value) : [];
}

/** Like JSON.stringify with an indent of two, which refuses a bigint. */
export function formatJson(value: unknown): string {
  try {
    return JSON.stringify(value ?? null, null, 2);
  } catch {
    return formatExact(value, 2);
  }
}

/** The first `parts` parts of a value, in reading order, with each text no longer than `length`. */
export function beginningOf(value: unknown, parts: number, length: number): unknown {
  let left = parts;
  function take(part: unknown): unknown {
    if (typeof part === "string") return part.slice(0, length);
    if (typeof part !== "object" || part === null) return part;
    const entries = Object.entries(Array.isArray(part) ? part.slice(0, parts) : part).slice(0, parts);
    const taken = entries.flatMap(([name, item]) => (left-- > 0 ? [[name, take(item)] as const] : []));
    return Array.isArray(part) ? taken.map(([, item]) => item) : Object.fromEntries(taken);
  }
  return take(value);
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : formatJson(value);
}

/** Whether text, shown without quotes, would pass for a value of another type or for nothing. */
export function needsQuotes(text: string): boolean {
  return text.length < 100 && /^(\s*|true|false|null|\[\]|\{\}|-?\d+(\.\d+)?)$/.test(text);
}

/** What is left of an object once the fields that are shown elsewhere are taken out. Null if nothing is. */
export function without(fields: Fields, ...names: string[]): Fields | null {
  const rest = Object.entries(fields).filter(([name]) => !names.includes(name));
  return rest.length > 0 ? Object.fromEntries(rest) : null;
}

/** An element costs about as much to draw as `part` characters. No text costs much more than a page of it. */
const WEIGHT = { part: 150, longestText: 100_000 };

/** Whether a value costs more to draw than `limit` characters would. It stops looking as soon as it knows. */
export function weighsMore(value: unknown, limit: number): boolean {
  let weight = 0;
  const pending = [value];
  while (pending.length > 0 && weight <= limit) {
    const next = pending.pop();
    if (typeof next === "string") weight += Math.min(next.length, WEIGHT.longestText);
    if (typeof next !== "object" || next === null) continue;
    const parts = Array.isArray(next) ? next : Object.values(next);
    weight += parts.length * WEIGHT.part;
    if (isFields(next)) weight += Object.keys(next).reduce((sum, name) => sum + name.length, 0);
    if (weight <= limit) pending.push(...parts);
  }
  return weight > limit;
}
