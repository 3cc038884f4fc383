import { expect, test } from "vitest";
import { filtersAddress, readFilters, searchBody } from "./filters";

test("identities go in the fragment and the rest in the query", () => {
  expect(filtersAddress({ user_id: "ana", external_id: "t-1", kind: "tool.call" })).toEqual({
    search: "?kind=tool.call",
    hash: "#user_id=ana&external_id=t-1",
  });
});

test("any id survives the address", () => {
  const filters = { user_id: " a+b@example.com &#%/ 名前 ", name: "a=b?c" };
  expect(readFilters(filtersAddress(filters))).toEqual(filters);
});

test("empty, unknown and misplaced filters are ignored", () => {
  expect(readFilters({ search: "?tool=&other=1&user_id=ana&from=soon", hash: "#kind=span" })).toEqual({});
  expect(filtersAddress({ tool: "", user_id: undefined, turns: false })).toEqual({ search: "", hash: "" });
});

test("a relative range counts back from now, and replaces fixed times", () => {
  const body = searchBody({ range: "1h", to: "2020-01-01T00:00:00Z" }, Date.parse("2026-06-15T12:00:00Z"));
  expect(body).toEqual({ from: "2026-06-15T11:01:00.000Z" });
});

test("a minimum duration is sent as a number, zero included", () => {
  expect(searchBody({ min_duration_ms: "0", status: "error" }, 0)).toEqual({ min_duration_ms: 0, status: "error" });
});

test("tags and the names of scores go in the fragment, and a score's bounds are sent as numbers", () => {
  const filters = { tag: "fraud", score: "tone", max_score: "0" };
  expect(filtersAddress(filters)).toEqual({ search: "", hash: "#tag=fraud&score=tone&max_score=0" });
  expect(searchBody(filters, 0)).toEqual({ ...filters, max_score: 0 });
});

test("a selection survives the address, with its attributes in the fragment and its empty label", () => {
  const selection = { model: "", turns: true, min_duration_ms: 0.5, attribute: ["db=a&b", "x=1=2"] };
  const address = filtersAddress(selection);
  expect(address.search).toBe("?model=&turns=true&min_duration_ms=0.5");
  expect(searchBody(readFilters(address), 0)).toEqual(selection);
});

test("a number that is none is left for the server to explain", () => {
  expect(searchBody({ min_cost_usd: "cheap" }, 0)).toEqual({ min_cost_usd: "cheap" });
});
