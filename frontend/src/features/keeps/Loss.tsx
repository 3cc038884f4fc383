import { FileX } from "lucide-react";
import type { Gap } from "../../api/types";
import { Placeholder } from "../../ui/Placeholder";
import { isLoss } from "./losses";

export function LossBadge({ gaps }: { gaps: Gap[] }) {
  const loss = gaps.find(isLoss);
  if (!loss) return null;
  return (
    <span className="badge" data-tone={loss.code === "damaged" ? "warning" : undefined} title={loss.message}>
      <FileX /> Payloads gone
    </span>
  );
}

export function PayloadsGone({ loss }: { loss: { message: string } }) {
  return (
    <Placeholder Icon={FileX} title="Only the timings were kept">
      {loss.message}
    </Placeholder>
  );
}
