import { X } from "lucide-react";
import { IconButton } from "./IconButton";

export function RemoveButton({ what, onClick }: { what: string; onClick: () => void }) {
  const label = `Remove ${what}`;
  return <IconButton Icon={X} label={label} onClick={onClick} />;
}
