import type { Kind } from "../../api/types";
import { KINDS } from "../../ui/kinds";
import type { Outline, Step } from "../replay/outline";
import { firstWhere } from "./track";

export interface Range {
  first: Step;
  last: Step;
}

/** With none included, all are. Exclusion wins. */
export function hiddenKindsOf(included: Kind[], excluded: Kind[]): Set<Kind> {
  return new Set(KINDS.filter((kind) => excluded.includes(kind) || (included.length > 0 && !included.includes(kind))));
}

/** An end that is not given, or not found, is the conversation's own. */
export function rangeOf({ steps, stepOf }: Outline, fromId: string | null, toId: string | null): Range | null {
  const [from, to] = [stepOf.get(fromId ?? ""), stepOf.get(toId ?? "")];
  const [first, last] = [from ?? steps[0], to ?? steps.at(-1)];
  if (!(from || to) || !first || !last) return null;
  return first.index <= last.index ? { first, last } : { first: last, last: first };
}

export function isWithin(range: Range | null, { index }: Step): boolean {
  return !range || (index >= range.first.index && index <= range.last.index);
}

/** `steps` are some of the outline's, in order. `from` need not be among them. */
export function stepAfter(steps: Step[], from: Step | undefined): Step | undefined {
  return steps[firstWhere(steps.length, (at) => (steps[at]?.index ?? 0) > (from?.index ?? -1))];
}

export function stepBefore(steps: Step[], from: Step | undefined): Step | undefined {
  return steps[firstWhere(steps.length, (at) => (steps[at]?.index ?? 0) >= (from?.index ?? 0)) - 1];
}

export function turnOpeners(steps: Step[]): Step[] {
  return steps.filter((step, at) => steps[at - 1]?.turn !== step.turn);
}

/** A share of all the steps further on or, if it is negative, back. */
export function stepAway(steps: Step[], from: Step | undefined, share: number): Step | undefined {
  const at = firstWhere(steps.length, (at) => (steps[at]?.index ?? 0) >= (from?.index ?? 0));
  const to = at + Math.sign(share) * Math.ceil(Math.abs(share) * steps.length);
  return steps[Math.max(0, Math.min(to, steps.length - 1))];
}
