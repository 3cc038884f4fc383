import { expect, test } from "vitest";
import { inlineImageSource } from "./images";

test("a bitmap is drawn, in either base64 alphabet", () => {
  expect(inlineImageSource({ mime_type: "image/PNG", content: "a-_+/A==" })).toBe("data:image/png;base64,a+/+/A==");
});

test.each([
  { mime_type: "image/svg+xml", content: "AAAA" },
  { mime_type: "text/html", content: "AAAA" },
  { mime_type: "image/png;x=image/svg+xml", content: "AAAA" },
  { mime_type: "image/png", content: '"><script>' },
  { mime_type: null, content: "AAAA" },
  { mime_type: "image/png", content: { not: "text" } },
])("%j is not drawn", (part) => {
  expect(inlineImageSource(part)).toBeNull();
});
