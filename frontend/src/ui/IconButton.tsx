import type { LucideIcon } from "lucide-react";
import type { MouseEventHandler } from "react";

interface Props {
  Icon: LucideIcon;
  label: string;
  /** The tooltip, where the label says more than a sighted reader needs. */
  title?: string;
  /** Unlike a disabled button it keeps the focus, as it must after zooming or paging all the way. */
  isOff?: boolean;
  onClick: MouseEventHandler;
}

export function IconButton({ Icon, label, title = label, isOff, onClick }: Props) {
  return (
    <button
      type="button"
      className="button quiet small square"
      aria-label={label}
      title={title}
      aria-disabled={isOff}
      onClick={isOff ? undefined : onClick}
    >
      <Icon />
    </button>
  );
}
