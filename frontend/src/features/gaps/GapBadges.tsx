import { EyeOff, FileX, TriangleAlert } from "lucide-react";
import type { Gap } from "../../api/types";
import { plural } from "../../ui/format";
import { isLoss, isOmission, isRedaction } from "./kinds";

export function GapBadges({ gaps }: { gaps: Gap[] }) {
  const omissions = gaps.filter(isOmission).length;
  const loss = gaps.find(isLoss);
  return (
    <>
      {omissions > 0 && (
        <span className="badge" data-tone="warning">
          <TriangleAlert /> {plural(omissions, "gap")}
        </span>
      )}
      {loss && (
        <span className="badge" data-tone={loss.code === "damaged" ? "warning" : undefined} title={loss.message}>
          <FileX /> Payloads gone
        </span>
      )}
      <RedactedBadge gaps={gaps} />
    </>
  );
}

export function RedactedBadge({ gaps }: { gaps: Gap[] }) {
  if (!gaps.some(isRedaction)) return null;
  return (
    <span className="badge" title="Some values were replaced before it was stored. The agent saw the originals.">
      <EyeOff /> Redacted
    </span>
  );
}
