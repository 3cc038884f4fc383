import { expect, test } from "vitest";
import { stepAddress, textToFind } from "./matching";

function snippet(...matches: string[]) {
  const parts = [{ text: "before ", is_match: false }, ...matches.map((text) => ({ text, is_match: true }))];
  return { event_id: "e", field: "input", parts };
}

test("a word or a phrase is found again as it was recorded", () => {
  expect(textToFind(snippet("REFUND"), "refund")).toBe("REFUND");
  expect(textToFind(snippet("Late, again"), 'tier=gold "late again"')).toBe("Late, again");
  expect(textToFind(snippet("退款"), "退款")).toBe("退款");
});

test("an attribute is not text to find", () => {
  expect(textToFind(snippet("tier=gold"), "tier=gold")).toBeUndefined();
  expect(textToFind(snippet("New York", "late"), 'city="New York" late')).toBe("late");
});

test("the text to find stays in the fragment", () => {
  expect(stepAddress("p", "c", "e", "a&b #c")).toBe("/projects/p/conversations/c?step=e#find=a%26b+%23c");
});
