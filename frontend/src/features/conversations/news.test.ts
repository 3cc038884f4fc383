import { expect, test } from "vitest";
import { countNews } from "./news";

const row = (id: string, event_count = 1) => ({ id, event_count });

test("new and grown conversations are news, and the others are not", () => {
  expect(countNews([row("a"), row("b"), row("c")], [row("new"), row("c", 2), row("a")])).toBe(2);
});
