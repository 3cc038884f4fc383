import type { Dashboard, Departure, Label, Selection } from "../../api/metrics";
import type { Kind } from "../../api/types";
import type { Extent } from "../../ui/charts/shapes";
import { type Stretch, stretchOf } from "../../ui/charts/timeAxis";
import { codeInWords, formatDuration } from "../../ui/format";
import { lookOf } from "../../ui/kinds";
import { LABELS } from "./address";

export function timesOf({ from, to }: Stretch) {
  return { from: new Date(from).toISOString(), to: new Date(to).toISOString() };
}

/** Undefined where an end is open, or is no time. */
export function selectedStretch({ from = "", to = "" }: Selection = {}): Stretch | undefined {
  const stretch = stretchOf({ from, to });
  return stretch.from < stretch.to ? stretch : undefined;
}

/** What the latency charts show. */
export function subjectOf({ subject }: Pick<Dashboard, "subject">): Selection {
  return subject === "turns" ? { turns: true } : {};
}

export function departureSelection({ from, to, kind, name, metric, min_duration_ms }: Departure): Selection {
  const affected: Selection = metric === "errors" ? { status: "error" } : { min_duration_ms: min_duration_ms ?? 0 };
  return { from, to, kind, name, ...affected };
}

/** The selection's durations, if it is of the events that the heat map shows. */
export function selectedDurations(selection: Selection, shown: Selection): Extent | undefined {
  const isOfThem = selection.turns === shown.turns && selection.kind === shown.kind && selection.name === shown.name;
  return isOfThem ? [selection.min_duration_ms ?? 0, selection.max_duration_ms ?? Infinity] : undefined;
}

export function whatHappened({ metric }: Departure): string {
  return metric === "errors" ? "failed more" : "was slow";
}

const overlap = (one: Stretch, other: Stretch) => other.from < one.to && one.from < other.to;

/** An agent's run is slow, or fails, when a step within it does. That step is nearer the cause, so it goes first. */
export function innermostFirst(departures: Departure[]): Departure[] {
  const inner = departures.filter(({ kind }) => kind !== "agent.run");
  const isEcho = (one: Departure) =>
    !inner.includes(one) &&
    inner.some((other) => other.metric === one.metric && overlap(stretchOf(one), stretchOf(other)));
  return departures.toSorted((one, other) => Number(isEcho(one)) - Number(isEcho(other)));
}

/** Those at the time of a selection that is not yet of one operation. */
export function departuresWithin(selection: Selection, departures: Departure[]): Departure[] {
  const stretch = selectedStretch(selection);
  if (!stretch || selection.name !== undefined) return [];
  return innermostFirst(departures).filter((one) => overlap(stretch, stretchOf(one)));
}

/** Turns at the time of a departure are explained by their steps, among which the server finds what was amiss. */
export function toExplain(selection: Selection, departures: Departure[]): Selection {
  const { status, min_duration_ms, max_duration_ms } = selection;
  const isOfTimeAlone = (status ?? min_duration_ms ?? max_duration_ms) === undefined;
  const isBySteps = isOfTimeAlone && departuresWithin(selection, departures).length > 0;
  return isBySteps ? { ...selection, turns: undefined } : selection;
}

export function holds(selection: Selection, { attribute = [], ...plain }: Selection): boolean {
  const isHeld = ([name, value]: [string, unknown]) => selection[name as keyof Selection] === value;
  return attribute.every((one) => selection.attribute?.includes(one)) && Object.entries(plain).every(isHeld);
}

export function narrowed(selection: Selection, filter: Selection): Selection {
  const attribute = [...new Set([...(selection.attribute ?? []), ...(filter.attribute ?? [])])];
  return { ...selection, ...filter, attribute };
}

export function widened(selection: Selection, { attribute = [], ...plain }: Selection): Selection {
  const kept = Object.entries(selection).filter(([name]) => !(name in plain));
  return { ...Object.fromEntries(kept), attribute: selection.attribute?.filter((one) => !attribute.includes(one)) };
}

/** So that the factors stay on screen as one is turned on and off. */
export function withoutFactors(selection: Selection, factored: Label[]): Selection {
  return { ...selection, ...Object.fromEntries([...factored, "attribute"].map((name) => [name, undefined])) };
}

export function labelText(label: Label, value: string | null | undefined): string {
  if (!value) return `No ${label}`;
  return label === "kind" ? lookOf(value as Kind).label : value;
}

export interface Condition {
  title: string;
  text: string;
  filter: Selection;
}

/** Everything that a selection asks but its times, in words. */
export function conditionsOf(selection: Selection): Condition[] {
  const { turns, status, min_duration_ms: least, max_duration_ms: most, min_first_token_ms, attribute } = selection;
  const firstToken = min_first_token_ms ? `≥ ${formatDuration(min_first_token_ms)}` : "recorded";
  const durations = { min_duration_ms: least, max_duration_ms: most };
  const conditions: (Condition | false)[] = [
    turns === true && { title: "", text: "Turns", filter: { turns } },
    ...LABELS.filter((label) => selection[label] !== undefined).map((label) => ({
      title: codeInWords(label),
      text: labelText(label, selection[label]),
      filter: { [label]: selection[label] },
    })),
    status !== undefined && { title: "", text: status === "error" ? "Failed" : "Succeeded", filter: { status } },
    (most ?? least) !== undefined && { title: "Duration", text: describeDurations(least, most), filter: durations },
    min_first_token_ms !== undefined && { title: "First token", text: firstToken, filter: { min_first_token_ms } },
    ...(attribute ?? []).map((one) => ({ title: "", text: one.replace("=", " = "), filter: { attribute: [one] } })),
  ];
  return conditions.filter((condition) => condition !== false);
}

function describeDurations(least = 0, most?: number): string {
  if (most === undefined) return `≥ ${formatDuration(least)}`;
  return least ? `${formatDuration(least)} – ${formatDuration(most)}` : `< ${formatDuration(most)}`;
}
