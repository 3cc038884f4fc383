import type { Rules } from "../../api/redaction";

/** Rules as they are typed: with blank rows, and attribute names on lines. */
export type Draft = Omit<Rules, "attributes"> & { attributes: string };

export function draftOf(rules: Rules): Draft {
  return { ...rules, attributes: rules.attributes.join("\n") };
}

export function rulesOf(draft: Draft): Rules {
  const rows = draft.patterns.map(({ name, pattern }, row) => ({ name: name.trim() || `pattern ${row + 1}`, pattern }));
  return {
    ...draft,
    patterns: rows.filter(({ pattern }) => pattern !== ""),
    attributes: draft.attributes
      .split(/[\n,]/)
      .map((name) => name.trim())
      .filter(Boolean),
  };
}

/** The server counts patterns from 0. People know them by name. */
export function inFormWords(message: string, rules: Rules): string {
  return message
    .replaceAll("rules: ", "")
    .replace(/patterns: (\d+): \w+:/g, (_, row: string) => `“${rules.patterns[Number(row)]?.name ?? row}”:`);
}
