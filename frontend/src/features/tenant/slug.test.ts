import { expect, test } from "vitest";
import { slugOf } from "./slug";

test("a name becomes a slug that the server takes", () => {
  expect(slugOf(" Crème Brûlée bot (v2) ")).toBe("creme-brulee-bot-v2");
  expect(slugOf(`${"a".repeat(49)} b`)).toBe("a".repeat(49));
  expect(slugOf("客服")).toBe("");
});
