import { Equal, Minus, Pencil, Plus } from "lucide-react";

const LOOKS = {
  added: { label: "Added", Icon: Plus, tone: "success" },
  removed: { label: "Removed", Icon: Minus, tone: "danger" },
  changed: { label: "Changed", Icon: Pencil, tone: "warning" },
  kept: { label: "Unchanged", Icon: Equal, tone: "neutral" },
};

export function ChangeBadge({ change }: { change: keyof typeof LOOKS }) {
  const { label, Icon, tone } = LOOKS[change];
  return (
    <span className="badge" data-tone={tone}>
      <Icon /> {label}
    </span>
  );
}
