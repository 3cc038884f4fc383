import {
  CircleAlert,
  Copy,
  FileX,
  History,
  type LucideIcon,
  OctagonPause,
  Repeat,
  Scissors,
  TriangleAlert,
} from "lucide-react";

export const RULES: Record<string, { Icon: LucideIcon; looksFor: string }> = {
  loop: { Icon: Repeat, looksFor: "A loop of repeated calls" },
  chunk_cut: { Icon: Scissors, looksFor: "A retrieved chunk that was cut short in the prompt" },
  chunk_unused: { Icon: FileX, looksFor: "A retrieved chunk that never reached a prompt" },
  near_duplicate_chunks: { Icon: Copy, looksFor: "Near-duplicate chunks in one prompt" },
  history_dropped: { Icon: History, looksFor: "History dropped between model calls" },
  token_limit: { Icon: OctagonPause, looksFor: "An answer stopped at the token limit" },
  error_passed_over: { Icon: CircleAlert, looksFor: "A tool error that was passed over" },
};

/** The API may gain rules that this build has not heard of. */
export function iconOf(code: string): LucideIcon {
  return RULES[code]?.Icon ?? TriangleAlert;
}
