import type { Gap } from "../../api/types";

export interface GapGroup {
  name: string;
  message: string;
  eventIds: string[];
}

/** Made from the code, so that a gap this build has not heard of is named too. */
export function gapName(code: string): string {
  return code.charAt(0).toUpperCase() + code.slice(1).replaceAll("_", " ");
}

export function groupGaps(gaps: Gap[]): GapGroup[] {
  const groups = new Map<string, GapGroup>();
  for (const { code, message, event_id } of gaps) {
    const group = groups.get(code) ?? { name: gapName(code), message, eventIds: [] };
    if (event_id !== null) group.eventIds.push(event_id);
    groups.set(code, group);
  }
  return [...groups.values()];
}
