import type { Kind } from "../../api/types";
import { formatCost, formatCount, formatDuration } from "../../ui/format";
import { KINDS, lookOf } from "../../ui/kinds";
import { revealControls } from "../../ui/payload/controls";
import { totalTokens } from "../../ui/usage";
import { hasFailed, type Step } from "../replay/outline";
import { measuresOf } from "../step/measures";
import type { Totals } from "./totals";

export const MOST_BREAKPOINTS = 20;
export const LONGEST_TEXT = 200;

export interface Breakpoint {
  on: Condition;
  /** As typed. Empty for an error. */
  value: string;
}

export interface Evidence {
  totals: Totals[];
  /** For each text, the steps that have it other than in resent history. */
  stepsWithText: ReadonlyMap<string, ReadonlySet<Step>>;
}

interface Rule {
  label: string;
  takes: "nothing" | "kind" | "text" | "number";
  describe: (value: string) => string;
  holds: (step: Step, value: string, evidence: Evidence) => boolean;
}

function reaches(figure: number | null | undefined, value: string): boolean {
  return typeof figure === "number" && figure >= Number(value);
}

function firstReaches(figure: "tokens" | "cost_usd"): Rule["holds"] {
  return ({ index }, value, { totals }) =>
    reaches(totals[index]?.[figure], value) && !reaches(totals[index - 1]?.[figure], value);
}

export const toolOf = ({ event }: Step) => (event.kind === "tool.call" ? (event.tool_name ?? event.name) : null);

export const RULES = {
  error: { label: "An error", takes: "nothing", describe: () => "an error", holds: hasFailed },
  kind: {
    label: "A kind of step",
    takes: "kind",
    describe: (kind) => `kind ${lookOf(kind as Kind).label}`,
    holds: ({ event }, kind) => event.kind === kind,
  },
  tool: {
    label: "A tool",
    takes: "text",
    describe: (name) => `tool ${name}`,
    holds: (step, name) => toolOf(step)?.toLowerCase() === name.toLowerCase(),
  },
  text: {
    label: "Text",
    takes: "text",
    describe: (text) => `text “${text}”`,
    holds: (step, text, { stepsWithText }) => stepsWithText.get(text)?.has(step) ?? false,
  },
  tokens: {
    label: "Tokens of a step",
    takes: "number",
    describe: (count) => `tokens ≥ ${formatCount(Number(count))}`,
    holds({ event, duplicates }, count) {
      const { tokens } = measuresOf(event, duplicates);
      return reaches(tokens && totalTokens(tokens), count);
    },
  },
  cost: {
    label: "Cost of a step ($)",
    takes: "number",
    describe: (usd) => `cost ≥ ${formatCost(Number(usd))}`,
    holds: ({ event, duplicates }, usd) => reaches(measuresOf(event, duplicates).cost?.cost_usd, usd),
  },
  duration: {
    label: "Duration of a step (ms)",
    takes: "number",
    describe: (ms) => `duration ≥ ${formatDuration(Number(ms))}`,
    holds: ({ event }, ms) => reaches(event.duration_ms, ms),
  },
  total_tokens: {
    label: "Tokens so far",
    takes: "number",
    describe: (count) => `tokens so far ≥ ${formatCount(Number(count))}`,
    holds: firstReaches("tokens"),
  },
  total_cost: {
    label: "Cost so far ($)",
    takes: "number",
    describe: (usd) => `cost so far ≥ ${formatCost(Number(usd))}`,
    holds: firstReaches("cost_usd"),
  },
} satisfies Record<string, Rule>;

export type Condition = keyof typeof RULES;

const ACCEPTS: Record<Rule["takes"], (value: string) => boolean> = {
  nothing: (value) => value === "",
  kind: (value) => KINDS.includes(value as Kind),
  text: (value) => value.trim() !== "",
  number: (value) => value.trim() !== "" && Number.isFinite(Number(value)) && Number(value) >= 0,
};

export function writeBreakpoint({ on, value }: Breakpoint): string {
  return value ? `${on}:${value}` : on;
}

/** Each valid one once, up to the limit. */
export function readBreakpoints(written: string[]): Breakpoint[] {
  const valid = [...new Set(written)].flatMap((text) => {
    const [name = "", ...rest] = text.split(":");
    const breakpoint = { on: name as Condition, value: rest.join(":") };
    const isKnown = Object.hasOwn(RULES, name) && writeBreakpoint(breakpoint) === text;
    const isValid = isKnown && breakpoint.value.length <= LONGEST_TEXT;
    return isValid && ACCEPTS[RULES[breakpoint.on].takes](breakpoint.value) ? [breakpoint] : [];
  });
  return valid.slice(0, MOST_BREAKPOINTS);
}

export const describeBreakpoint = ({ on, value }: Breakpoint) => RULES[on].describe(revealControls(value));

/** The steps at which playback stops, each with the breakpoints that hold there. */
export function stopsOf(steps: Step[], breakpoints: Breakpoint[], evidence: Evidence): Map<Step, Breakpoint[]> {
  const stops = new Map<Step, Breakpoint[]>();
  for (const step of breakpoints.length > 0 ? steps : []) {
    const holding = breakpoints.filter(({ on, value }) => RULES[on].holds(step, value, evidence));
    if (holding.length > 0) stops.set(step, holding);
  }
  return stops;
}
