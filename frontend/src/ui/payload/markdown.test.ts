import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { isWorthRendering } from "./markdownLimits";
import RenderedMarkdown from "./RenderedMarkdown";

const html = (text: string) => renderToStaticMarkup(createElement(RenderedMarkdown, { text }));

test.each([
  "<!-- secret -->",
  "<div hidden>\nsecret\n</div>",
  "[unused]: /secret",
  "[^1]: secret",
  '[a](https://a.example "secret")',
  "[a](javascript:secret)",
  "![a](https://a.example/secret.png)",
  "| a |\n|---|\n| b | secret |",
  "```js secret\ncode\n```",
  "```secret\ncode\n```",
])("nothing of %j is dropped, run or fetched", (text) => {
  expect(html(text).replace(/<[^>]*>/g, "")).toContain("secret");
  expect(html(text)).not.toMatch(/<img|<div hidden|<!--|href="(?!https:)/);
});

test("a link shows where it really goes", () => {
  const link = html("[https://bank.example](https://other.example)");
  expect(link).toContain('rel="noopener noreferrer"');
  expect(link).toContain("(https://other.example/)");
});

test("single newlines are kept, and controls are named", () => {
  expect(html("a\nb\u001b[0m\u202e&#x202e;")).toContain("a<br/>\nb‹ESC›[0m‹U+202E›&amp;#x202e;");
});

test("prose, JSON and what would be slow to parse are left as they are", () => {
  const slow = ["*a ".repeat(5000), "[a](".repeat(2000), `${"> ".repeat(500)}a`, `${"- ".repeat(500)}a`];
  expect(["Hello.", '{"a": "**b**"}', ...slow].filter(isWorthRendering)).toEqual([]);
  expect(["**Yes**", "1. One", "a | b\n-|-"].every(isWorthRendering)).toBe(true);
});
