import { CircleAlert, CloudOff, Lock, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { hasStatus, isServerAway, isStoreAway } from "../api/errors";
import { Placeholder } from "./Placeholder";

interface Props {
  error: Error;
  /** What was asked for, such as "Conversation". */
  what: string;
  onRetry: () => void;
  /** Offered where trying again would not help. */
  wayOut?: ReactNode;
}

export function RequestFailed({ error, what, onRetry, wayOut }: Props) {
  const retry = (
    <button type="button" className="button" onClick={() => onRetry()}>
      Try again
    </button>
  );
  return (
    <Placeholder {...describe(error, what)} action={hasStatus(error, 400, 404) ? wayOut : retry}>
      {error.message}
      {isStoreAway(error) && " This loads by itself once the storage is back."}
    </Placeholder>
  );
}

function describe(error: Error, what: string) {
  if (isStoreAway(error)) return { Icon: CloudOff, title: "Storage is unavailable" };
  if (isServerAway(error)) return { Icon: CloudOff, title: "Cannot reach Playhead" };
  if (hasStatus(error, 404)) return { Icon: SearchX, title: `${what} not found` };
  if (hasStatus(error, 401, 403)) return { Icon: Lock, title: "You do not have access to this" };
  return { Icon: CircleAlert, title: `${what} could not be loaded` };
}
