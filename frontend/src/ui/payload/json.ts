export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An array's or an object's entries. Anything else has none. */
export function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === "object" && value !== null ? Object.entries(value) : [];
}

/** Like JSON.stringify with an indent of two, which refuses a bigint. */
export function formatJson(value: unknown, indent = ""): string {
  if (typeof value === "bigint") return String(value);
  const entries = entriesOf(value);
  if (entries.length === 0) return JSON.stringify(value ?? null);
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  const lines = entries.map(
    ([key, item]) => inner + (isList ? "" : `${JSON.stringify(key)}: `) + formatJson(item, inner),
  );
  return isList ? `[\n${lines.join(",\n")}\n${indent}]` : `{\n${lines.join(",\n")}\n${indent}}`;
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
