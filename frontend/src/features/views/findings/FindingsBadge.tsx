import type { Conversation } from "../../../api/types";
import { formatCount } from "../../../ui/format";
import { useFindingsWhenSettled } from "./useFindingsWhenSettled";

export function FindingsBadge({ conversation }: { conversation: Conversation }) {
  const count = useFindingsWhenSettled(conversation)?.results.length;
  if (!count) return null;
  return (
    <span className="badge numerals" data-tone="warning">
      {formatCount(count)}
    </span>
  );
}
