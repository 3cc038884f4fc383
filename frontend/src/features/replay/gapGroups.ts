import type { Gap } from "../../api/types";
import { codeInWords } from "../../ui/format";

export interface GapGroup {
  name: string;
  message: string;
  eventIds: string[];
}

export function gapName(code: string): string {
  return code === "cut_json" ? "Content cut short" : codeInWords(code);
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
