import { partialMatchKey, type QueryKey } from "@tanstack/react-query";
import type { Schemas } from "../../api/types";
import { exactStepName } from "../../ui/stepName";
import type { Outline, Step } from "../replay/outline";

export type Found = Schemas["Hit"];

export interface Hit extends Found {
  step: Step;
}

/** As the server matches: whatever the case, and however much white space there is between words. */
export function patternOf(text: string, flags = ""): RegExp {
  const literal = text.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(literal.replace(/\s+/g, "\\s+"), `iu${flags}`);
}

export function findInNames(steps: Step[], text: string): Found[] {
  const pattern = patternOf(text);
  return steps.flatMap(({ id, event }) => {
    const name = exactStepName(event);
    const found = pattern.exec(name);
    if (!found) return [];
    const [before, after] = [name.slice(0, found.index), name.slice(found.index + found[0].length)];
    return { event_id: id, field: "name" as const, before, match: found[0], after, is_repeat: false };
  });
}

/** One for each step, in order: its first that is not a repeat, if it has one. */
export function hitsOf({ stepOf }: Outline, found: Found[]): Hit[] {
  const hits = new Map<Step, Hit>();
  for (const one of found) {
    const step = stepOf.get(one.event_id);
    const earlier = step && hits.get(step);
    if (step && (!earlier || (earlier.is_repeat && !one.is_repeat))) hits.set(step, { ...one, step });
  }
  return [...hits.values()].sort((a, b) => a.step.index - b.step.index);
}

/** Whether two keys of `findQuery` differ at most in their last part, which is how far the conversation had grown. */
export function isSameSearch(one: QueryKey, other: QueryKey): boolean {
  return partialMatchKey(one, other.slice(0, -1));
}
