import { ChevronDown, ChevronRight } from "lucide-react";
import type { MouseEvent } from "react";

interface Props {
  className: string | undefined;
  isCollapsed: boolean;
  onToggle: () => void;
}

/** Opens or closes a row of a tree without selecting it. It is for the pointer: the tree itself takes the keys. */
export function Twisty({ className, isCollapsed, onToggle }: Props) {
  function toggleOnly(click: MouseEvent) {
    click.stopPropagation();
    onToggle();
  }
  return (
    <span className={className} title={isCollapsed ? "Expand" : "Collapse"} aria-hidden onClick={toggleOnly}>
      {isCollapsed ? <ChevronRight /> : <ChevronDown />}
    </span>
  );
}
