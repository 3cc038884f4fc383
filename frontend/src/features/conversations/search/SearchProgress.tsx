import { LoaderCircle } from "lucide-react";
import { useState } from "react";
import { plural } from "../../../ui/format";
import styles from "../ConversationsPage.module.css";
import { type Paging, UNLESS_LOADING, useLoadInView } from "../useLoadInView";

/** Goes on while it is in view, and so until the screen is full, however many pages are empty. */
export function SearchProgress({ found, ...paging }: Paging & { found: number }) {
  const [isStopped, setStopped] = useState(false);
  const place = useLoadInView<HTMLDivElement>(paging, !isStopped);
  const error = paging.isLoading ? null : paging.error;
  const isGoing = !(isStopped || error);

  function toggle() {
    setStopped(isGoing);
    if (!isGoing) paging.load(UNLESS_LOADING);
  }

  return (
    <>
      {error && <p role="alert">{error.message}</p>}
      <div ref={place} className={styles.progress}>
        {isGoing && <LoaderCircle className={styles.turning} />}
        <span role="status">
          {isGoing ? "Searching older conversations…" : "Stopped before the oldest conversations."}{" "}
          {found > 0 ? plural(found, "match", "matches") : "Nothing found"} so far.
        </span>
        <button type="button" className="button" onClick={toggle}>
          {isGoing ? "Stop" : "Keep searching"}
        </button>
      </div>
    </>
  );
}
