import type { Event } from "../../api/types";
import { buildOutline, type Step } from "../replay/outline";

const USUAL = {
  trace_id: "t1",
  parent_id: null,
  folded_into: null,
  kind: "tool.call",
  status: "ok",
  tool_name: null,
  model: null,
  input_tokens: null,
  output_tokens: null,
  cost_usd: null,
  usage_counts: true,
  cost_counts: true,
};

/** For tests. Times are in milliseconds. */
export function event(id: string, at: number, duration_ms: number | null, more: Partial<Event> = {}): Event {
  const start_time = new Date(Date.UTC(2026, 5, 15) + at).toISOString();
  return { ...USUAL, id, name: id, start_time, duration_ms, ...more } as Event;
}

export function stepsOf(...events: Event[]): Step[] {
  return buildOutline(events).steps;
}
