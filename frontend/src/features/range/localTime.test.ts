import { afterEach, expect, test, vi } from "vitest";
import { fromLocalInput, toLocalInput } from "./localTime";

afterEach(() => vi.unstubAllEnvs());

test("times are typed in the viewer's zone and kept in UTC", () => {
  vi.stubEnv("TZ", "Asia/Kolkata");
  expect(fromLocalInput("2026-06-15T09:00")).toBe("2026-06-15T03:30:00.000Z");
  expect(toLocalInput("2026-06-15T03:30:00.000Z")).toBe("2026-06-15T09:00");
});

test("what is not a time is left empty", () => {
  expect([toLocalInput("yesterday"), toLocalInput(undefined), fromLocalInput("")]).toEqual(["", "", undefined]);
});
