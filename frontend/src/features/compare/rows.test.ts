import { expect, test } from "vitest";
import type { ComparedStep, Pair } from "../../api/comparison";
import { type Row, rowsOf } from "./rows";

const step = (turn: number | null) => (turn === null ? null : ({ turn } as ComparedStep));
const pair = (change: string, a: number | null = 1, b: number | null = 1): Pair => ({
  change,
  differences: [],
  a: step(a),
  b: step(b),
});
const same = (count: number) => Array.from({ length: count }, () => pair("same"));
const drawn = (rows: Row[]) =>
  rows.map((row) =>
    row.type === "turn" ? `${row.a ?? "-"}|${row.b ?? "-"}` : row.type === "fold" ? -row.count : row.at,
  );

test("equal runs fold, and leave a step on each side of a difference", () => {
  expect(drawn(rowsOf([...same(6), pair("changed"), ...same(3)], () => false))).toEqual([-5, 5, 6, 7, 8, 9]);
});

test("a pair that stays open splits its run", () => {
  expect(drawn(rowsOf(same(9), (at) => at === 4))).toEqual([-4, 4, -4]);
});

test("each turn has one heading, with its number on both sides", () => {
  const pairs = [pair("only_b", null, 1), pair("only_a", 1, null), pair("only_b", null, 2), pair("same", 1, 2)];
  expect(drawn(rowsOf(pairs, () => true))).toEqual(["-|1", 0, "1|2", 1, 2, 3]);
});
