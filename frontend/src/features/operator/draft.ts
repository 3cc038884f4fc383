import type { ChosenQuotas } from "../../api/operator";

export const UNITS = { MiB: 2 ** 20, GiB: 2 ** 30, TiB: 2 ** 40 };
export type Unit = keyof typeof UNITS;
export type QuotaName = keyof ChosenQuotas;

/** As typed. An empty amount is the default, and a rate has no unit. */
export interface Entry {
  amount: string;
  unit: Unit | null;
}

export function entryOf(name: QuotaName, value: number | null): Entry {
  if (!name.endsWith("_bytes")) return { amount: String(value ?? ""), unit: null };
  if (!value) return { amount: String(value ?? ""), unit: "GiB" };
  const unit =
    (["TiB", "GiB"] as const).find((each) => value % (UNITS[each] / 4) === 0 && value >= UNITS[each]) ?? "MiB";
  return { amount: String(Number((value / UNITS[unit]).toPrecision(10))), unit };
}

/** Only what was edited is sent, so that another operator's change to the rest stands. */
export function changesOf(edited: Partial<Record<QuotaName, Entry>>): Partial<ChosenQuotas> {
  return Object.fromEntries(
    Object.entries(edited).map(([name, { amount, unit }]) => [
      name,
      amount === "" ? null : Math.round(Number(amount) * (unit ? UNITS[unit] : 1)),
    ]),
  );
}
