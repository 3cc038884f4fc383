import type { Event } from "../../api/types";

/** With the microseconds that Date.parse drops: many steps last less than a millisecond. */
export function startOf({ start_time }: Event): number {
  const beyond = /\.\d{3}(\d+)/.exec(start_time)?.[1];
  return Date.parse(start_time) + (beyond ? Number(`0.${beyond}`) : 0);
}

export function lengthOf({ duration_ms }: Event): number {
  return Math.max(0, duration_ms ?? 0);
}
