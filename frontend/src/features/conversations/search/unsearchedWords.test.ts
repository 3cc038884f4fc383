import { expect, test } from "vitest";
import { describeUnsearched } from "./unsearchedWords";

test("what the pages of a search left out is added up by cause", () => {
  const [away, damaged] = [
    { cause: "Away.", conversations: 2 },
    { cause: "Damaged.", conversations: 1 },
  ];
  expect(describeUnsearched([{ unsearched: [away] }, { unsearched: [] }, { unsearched: [damaged, away] }])).toEqual([
    "4 conversations could not be searched. Away.",
    "1 conversation could not be searched. Damaged.",
  ]);
});
