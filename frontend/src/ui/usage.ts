import type { Conversation, Event } from "../api/types";
import { formatCount } from "./format";

type Usage = Pick<Conversation, "input_tokens" | "cached_tokens" | "output_tokens"> &
  Partial<Pick<Event, "cache_write_tokens">>;

export function totalTokens({ input_tokens, output_tokens }: Usage): number | null {
  return input_tokens === null && output_tokens === null ? null : (input_tokens ?? 0) + (output_tokens ?? 0);
}

export function describeTokens({ input_tokens, cached_tokens, cache_write_tokens, output_tokens }: Usage): string {
  const shares = [
    cached_tokens && `${formatCount(cached_tokens)} cached`,
    cache_write_tokens && `${formatCount(cache_write_tokens)} written to cache`,
  ].filter(Boolean);
  const cached = shares.length > 0 ? ` (${shares.join(", ")})` : "";
  return `${formatCount(input_tokens)} in${cached}, ${formatCount(output_tokens)} out`;
}
