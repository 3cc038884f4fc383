import { expect, test } from "vitest";
import type { IngestStatus } from "../../api/types";
import { hasTrouble } from "./health";
import { reasonFor } from "./reasons";

const NOW = Date.parse("2026-05-28T12:00:00Z");
const ago = (seconds: number) => new Date(NOW - seconds * 1000).toISOString();
const waiting = (seconds: number) => ({ backlog: { batches: 1, spans: 1, bytes: 1, oldest_at: ago(seconds) } });
const refused = (seconds: number) => ({
  refusals: [{ code: "bad_key", count: 1, message: "", last_at: ago(seconds) }],
});
const WELL: IngestStatus = {
  ...waiting(2),
  ...refused(86_400),
  last_received_at: ago(2),
  unknown_sender_at: ago(2),
  logs_only: 0,
  quarantine: [],
};

test("a short wait, an old refusal and a stranger are no trouble", () => {
  expect(hasTrouble(WELL, NOW)).toBe(false);
});

test.each([waiting(60), refused(60), { logs_only: 1 }])("%j is trouble", (change) => {
  expect(hasTrouble({ ...WELL, ...change }, NOW)).toBe(true);
});

test("a reason that this build has not heard of is named too", () => {
  expect(reasonFor("over_quota").title).toBe("Over quota");
});
