import type { Event, Kind } from "../../api/types";

const START = Date.parse("2026-06-15T12:00:00Z");

/** For unit tests. An id is the step's name, and may end in "#2" to tell its namesakes apart. */
export function event(
  id: string,
  kind: Kind,
  parent_id: string | null,
  at: number,
  lasts: number | null,
  more: Partial<Event> = {},
): Event {
  const usual = {
    trace_id: "t1",
    status: "ok",
    folded_into: null,
    model: null,
    tool_name: null,
    cost_usd: null,
    time_to_first_token_ms: null,
  };
  const times = { start_time: new Date(START + at).toISOString(), duration_ms: lasts };
  return { id, name: id.split("#")[0], kind, parent_id, ...usual, ...times, ...more } as Event;
}
