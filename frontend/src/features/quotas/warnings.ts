import type { QuotaRefusal, QuotaWarnings } from "../../api/quotas";

export const NEARLY_FULL = 0.9;

export interface Warning {
  code: QuotaRefusal | "nearly_full";
  tone: "warning" | "danger";
  headline: string;
  advice: string;
}

const PASSING: Record<Exclude<QuotaRefusal, "storage">, Pick<Warning, "headline" | "advice">> = {
  ingest_rate: {
    headline: "This tenant has been sending faster than its quota.",
    advice: "Senders are asked to try again, and those that give up lose spans.",
  },
  backlog: {
    headline: "This tenant's backlog has reached its quota.",
    advice: "Senders are asked to try again, and those that give up lose spans.",
  },
  api_rate: {
    headline: "This tenant's API tokens have been over their rate limit.",
    advice: "Their requests are answered with 429 until they slow down.",
  },
};

/** The gravest first. Storage goes by how full it is now, so that making room ends its warning at once. */
export function warningsOf({ refused_for, storage_share }: QuotaWarnings): Warning[] {
  const passing = refused_for.flatMap((code): Warning[] =>
    code === "storage" ? [] : [{ code, tone: "warning", ...PASSING[code] }],
  );
  const advice = "An admin can shorten retention, or ask the operator for more.";
  if (storage_share === null || storage_share < NEARLY_FULL) return passing;
  if (storage_share >= 1) {
    const headline = "This tenant's storage is full, so nothing new is recorded.";
    return [{ code: "storage", tone: "danger", headline, advice }, ...passing];
  }
  const headline = `This tenant has used ${Math.floor(storage_share * 100)}% of its storage.`;
  return [...passing, { code: "nearly_full", tone: "warning", headline, advice }];
}
