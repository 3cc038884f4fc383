import type { RetentionPreview } from "../../api/storage";
import { plural } from "../../ui/format";
import { formatPeriod, type Period } from "../../ui/period";

export function describeChange(kept: string, from: Period, to: Period): string {
  return `${kept} will be kept for ${formatPeriod(to)} instead of ${formatPeriod(from)}.`;
}

/** What the totals of a preview leave unsaid. */
export function remarksOn(preview: RetentionPreview): string[] {
  const { projects, shortened_conversations: shortened, metric_days, kept_conversations: kept } = preview;
  return [
    projects > 1 && `This reaches ${plural(projects, "project")}.`,
    shortened > 0 && `${plural(shortened, "conversation loses its", "conversations lose their")} earlier turns only.`,
    metric_days > 0 && `Metrics of ${plural(metric_days, "day")} go.`,
    kept > 0 && `${plural(kept, "conversation stays", "conversations stay")}, being pinned or under legal hold.`,
  ].filter((remark) => remark !== false);
}
