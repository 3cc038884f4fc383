import { Pin, Scale } from "lucide-react";

export function KeepBadges({ isPinned, isHeld }: { isPinned: boolean; isHeld: boolean }) {
  return (
    <>
      {isPinned && (
        <span className="badge">
          <Pin /> Pinned
        </span>
      )}
      {isHeld && (
        <span className="badge">
          <Scale /> Legal hold
        </span>
      )}
    </>
  );
}
