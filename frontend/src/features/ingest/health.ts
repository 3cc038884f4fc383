import type { IngestStatus } from "../../api/types";

const RECENT_MS = 60 * 60_000;
/** Something is always on its way in a busy project, so it is the wait that tells. */
const LONG_WAIT_MS = 30_000;

export function isRecent(time: string | null, now: number): time is string {
  return time !== null && now - Date.parse(time) < RECENT_MS;
}

export function isBehind({ backlog: { oldest_at } }: IngestStatus, now: number): boolean {
  return oldest_at !== null && now - Date.parse(oldest_at) > LONG_WAIT_MS;
}

/** An unknown sender is left out: it may be anyone's. */
export function hasTrouble(status: IngestStatus, now: number): boolean {
  const wasRefused = status.refusals.some(({ last_at }) => isRecent(last_at, now));
  return wasRefused || isBehind(status, now) || status.quarantine.length > 0 || status.logs_only > 0;
}
