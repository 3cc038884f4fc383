import { CircleAlert } from "lucide-react";
import { plural } from "./format";

export function ErrorsBadge({ count }: { count: number }) {
  if (count === 0) return null;
  return (
    <span className="badge" data-tone="danger">
      <CircleAlert /> {plural(count, "error")}
    </span>
  );
}
