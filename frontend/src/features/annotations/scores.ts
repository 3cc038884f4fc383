import { FEEDBACK, type Score } from "../../api/annotations";

export type Verdict = "good" | "bad";

const LEAST_GOOD = 0.5;
const DIGITS = { maximumFractionDigits: 4 };

export function about<Item extends { event_id: string | null }>(eventId: string | null, items: Item[]): Item[] {
  return items.filter(({ event_id }) => event_id === eventId);
}

/** Null for a score that is not feedback. */
export function verdictOf({ name, value }: Pick<Score, "name" | "value">): Verdict | null {
  if (name !== FEEDBACK || value === null) return null;
  return value >= LEAST_GOOD ? "good" : "bad";
}

export function countFeedback(scores: Pick<Score, "name" | "value">[]): Record<Verdict, number> {
  const verdicts = scores.map(verdictOf);
  const count = (wanted: Verdict) => verdicts.filter((verdict) => verdict === wanted).length;
  return { good: count("good"), bad: count("bad") };
}

export function formatValue(value: number): string {
  const size = Math.abs(value);
  return size !== 0 && (size < 1e-4 || size >= 1e12) ? value.toExponential(2) : value.toLocaleString("en-US", DIGITS);
}

/** What was typed as a score's result is its value if it is a number, and else its label. */
export function readResult(typed: string): { value: number } | { label: string } {
  const text = typed.trim();
  const isNumber = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text));
  return isNumber ? { value: Number(text) } : { label: text };
}
