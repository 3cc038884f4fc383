import { plural } from "./format";

/** In seconds. Null never ends. */
export type Period = number | null;

export const UNIT_SECONDS = { day: 86_400, hour: 3600, minute: 60, second: 1 };
export type Unit = keyof typeof UNIT_SECONDS;

export function inLargestUnit(seconds: number): { amount: number; unit: Unit } {
  const unit = (Object.keys(UNIT_SECONDS) as Unit[]).find((unit) => seconds % UNIT_SECONDS[unit] === 0) ?? "second";
  return { amount: seconds / UNIT_SECONDS[unit], unit };
}

export function formatPeriod(period: Period): string {
  if (period === null) return "forever";
  const { amount, unit } = inLargestUnit(period);
  return plural(amount, unit);
}

export function isShorter(period: Period, than: Period): boolean {
  return (period ?? Infinity) < (than ?? Infinity);
}
