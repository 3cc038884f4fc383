import { expect, test } from "vitest";
import { grpcSnippet, httpSnippet, INSTALL } from "./snippets";

test("HTTP goes to the page's own origin", () => {
  expect(httpSnippet("https://playhead.example", "key")).toContain('ENDPOINT="https://playhead.example"');
});

test("gRPC goes to the same host on its own port", () => {
  expect(grpcSnippet("http://[::1]:4318", "key")).toContain('ENDPOINT="http://[::1]:4317"');
});

test("the package is never installed by name", () => {
  expect(INSTALL).not.toMatch(/pip install "?playhead/);
});
