import { expect, test } from "vitest";
import type { QuotaRefusal } from "../../api/quotas";
import { warningsOf } from "./warnings";

const codes = (storage_share: number | null, ...refused_for: QuotaRefusal[]) =>
  warningsOf({ storage_share, refused_for }).map(({ code }) => code);

test("storage warns by how full it is now", () => {
  expect([codes(null), codes(0.89, "storage"), codes(0.9), codes(1)]).toEqual([[], [], ["nearly_full"], ["storage"]]);
});

test("what loses spans comes before what may", () => {
  expect(codes(0.95, "backlog")).toEqual(["backlog", "nearly_full"]);
  expect(codes(1.2, "api_rate", "storage")).toEqual(["storage", "api_rate"]);
});

test("nearly full is never rounded up to full", () => {
  expect(warningsOf({ storage_share: 0.999, refused_for: [] })[0]?.headline).toContain("99%");
});
