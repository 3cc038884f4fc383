import { Check } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  chosen: boolean;
  onChoose: () => void;
  children: ReactNode;
}

export function MenuChoice({ chosen, onChoose, children }: Props) {
  return (
    <button type="button" className="menu-item" aria-pressed={chosen} onClick={onChoose}>
      {children}
      {chosen && <Check />}
    </button>
  );
}
