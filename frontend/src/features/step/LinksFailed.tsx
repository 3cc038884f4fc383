import { Notice } from "../../ui/Notice";
import type { useLinks } from "./surroundings";

export function LinksFailed({ links, what }: { links: ReturnType<typeof useLinks>; what: string }) {
  if (!links.error) return null;
  return (
    <Notice tone="warning" role="status">
      {what} could not be worked out. {links.error.message}{" "}
      <button type="button" className="link" onClick={() => links.refetch()}>
        Try again
      </button>
    </Notice>
  );
}
