import { expect, test } from "vitest";
import { describeRelease } from "./releaseWords";

const awaited = { id: "1", conversation_id: "a", is_erasure_waiting: true };

test("only the last hold of a conversation lets a waiting erasure go ahead", () => {
  expect(describeRelease(awaited, [awaited, { ...awaited, id: "2", conversation_id: "b" }])).toContain("erases");
  expect(describeRelease(awaited, [awaited, { ...awaited, id: "2" }])).toContain("stays under 1 other hold.");
  expect(describeRelease({ ...awaited, is_erasure_waiting: false }, [awaited])).toContain("past retention");
});
