import { X } from "lucide-react";

export function RemoveButton({ what, onClick }: { what: string; onClick: () => void }) {
  const label = `Remove ${what}`;
  return (
    <button type="button" className="button quiet small square" aria-label={label} title={label} onClick={onClick}>
      <X />
    </button>
  );
}
