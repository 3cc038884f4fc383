import { expect, test } from "vitest";
import { groupGaps } from "./gapGroups";

test("gaps of one sort are named once, with all their steps", () => {
  const gaps = [
    { code: "missing_parent", message: "Why.", event_id: "a" },
    { code: "yet_to_be_invented", message: "How.", event_id: null },
    { code: "missing_parent", message: "Why.", event_id: "b" },
  ];
  expect(groupGaps(gaps)).toEqual([
    { name: "Missing parent", message: "Why.", eventIds: ["a", "b"] },
    { name: "Yet to be invented", message: "How.", eventIds: [] },
  ]);
});
