import { expect, test } from "vitest";
import { inlineAudioSource, inlineImageSource } from "./media";

test("a bitmap is drawn, in either base64 alphabet", () => {
  expect(inlineImageSource({ mime_type: "image/PNG", content: "a-_+/A==" })).toBe("data:image/png;base64,a+/+/A==");
});

test("audio is played only if its type is on the list", () => {
  expect(inlineAudioSource({ mime_type: "audio/mp3", content: "AAAA" })).toBe("data:audio/mp3;base64,AAAA");
  expect(inlineAudioSource({ mime_type: "audio/ogg; codecs=opus", content: "AAAA" })).toBe(
    "data:audio/ogg;base64,AAAA",
  );
  expect(inlineAudioSource({ mime_type: "audio/mpegurl", content: "AAAA" })).toBeNull();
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
