import { expect, test } from "vitest";
import { ownPath } from "./returning";

test("one of our own addresses is kept whole", () => {
  expect(ownPath("/projects/1?kind=a#user_id=b%20c")).toBe("/projects/1?kind=a#user_id=b%20c");
});

test.each(["//elsewhere.example", "/\\elsewhere.example", "/\t/elsewhere.example", "https://elsewhere.example", ""])(
  "%j leads home",
  (address) => expect(ownPath(address)).toBe("/"),
);
