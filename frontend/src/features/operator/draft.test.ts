import { expect, test } from "vitest";
import { changesOf, entryOf } from "./draft";

test("a size is shown in the largest unit that keeps it short", () => {
  expect(entryOf("storage_bytes", 1.5 * 2 ** 40)).toEqual({ amount: "1.5", unit: "TiB" });
  expect(entryOf("storage_bytes", 1100 * 2 ** 20)).toEqual({ amount: "1100", unit: "MiB" });
});

test.each([null, 0, 12_345, 5 * 2 ** 30])("%s comes back as it was", (bytes) => {
  expect(changesOf({ backlog_bytes: entryOf("backlog_bytes", bytes) })).toEqual({ backlog_bytes: bytes });
});
