import { expect, test } from "vitest";
import { axisOf, shareOf, ticksOf } from "./axis";

test.each([
  [0, ["0", "0.5 ms"]],
  [700, ["0", "200 ms", "400 ms", "600 ms"]],
  [1800, ["0", "0.5 s", "1 s", "1.5 s"]],
  [100_000, ["0", "30 s", "60 s", "90 s"]],
  [1_000_000, ["0", "5 min", "10 min", "15 min"]],
  [50_000_000, ["0", "5 h", "10 h"]],
])("a turn of %d ms has round ticks", (length, labels) => {
  expect(ticksOf(axisOf(length), 4).map(({ label }) => label)).toEqual(labels);
});

test("a zoomed axis always holds the playhead, and stays within its turn", () => {
  for (let playhead = 0; playhead <= 1000; playhead += 7) {
    const axis = axisOf(1000, 8, playhead);
    expect(shareOf(axis, playhead)).toBeGreaterThanOrEqual(0);
    expect(shareOf(axis, playhead)).toBeLessThanOrEqual(1);
    expect(axis.from + axis.length).toBeLessThanOrEqual(1000);
  }
});
