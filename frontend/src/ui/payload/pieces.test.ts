import { expect, test } from "vitest";
import { revealControls } from "./controls";
import { weighsMore } from "./json";
import { pageBounds } from "./pieces";

test.each(["x".repeat(1000), `a${"😀".repeat(500)}`, "line\n".repeat(201)])("pages add up to the text", (text) => {
  const bounds = pageBounds(text, 100);
  const pages = bounds.slice(1).map((end, at) => text.slice(bounds[at], end));
  expect(pages.join("")).toBe(text);
  expect(pages.filter((page) => !page || page.length > 105 || /\p{Surrogate}/u.test(page))).toEqual([]);
});

test("controls are named, and line ends, tabs and joined emoji are left alone", () => {
  expect(revealControls("\u001b[2J\u202e\u0000\r\u{e0041}")).toBe("‹ESC›[2J‹U+202E›‹U+0000›‹U+000D›‹U+E0041›");
  expect(revealControls("a\tb\r\n👩‍👧")).toBe("a\tb\r\n👩‍👧");
});

test("many small parts weigh as much as long text", () => {
  const wide = Array.from({ length: 100 }, () => Array(100).fill(1));
  expect([wide, { text: "x".repeat(60_000) }, { a: [1] }].map((value) => weighsMore(value, 50_000))).toEqual([
    true,
    true,
    false,
  ]);
});
