import { useQuery } from "@tanstack/react-query";
import { type SubmitEvent, useState } from "react";
import { holdsQuery, LONGEST_REASON, placeHold } from "../../api/holds";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { RequestFailed } from "../../ui/RequestFailed";
import { useProject } from "../shell/useProject";
import { HoldList } from "./HoldList";
import styles from "./holds.module.css";
import { useKeepChange } from "./useKeepChange";

export function HoldMenu({ conversationId }: { conversationId: string }) {
  const { data: holds, error, refetch } = useQuery(holdsQuery(useProject().project.id, conversationId));
  const [reason, setReason] = useState("");
  const place = useKeepChange(conversationId, () => placeHold(conversationId, reason));
  const isReady = reason.trim() !== "" && !place.isPending;

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (isReady) place.mutate(undefined, { onSuccess: () => setReason("") });
  }

  return (
    <div className={styles.menu}>
      <p className="faint">A legal hold keeps this conversation from retention and erasure until it is released.</p>
      {error && <RequestFailed error={error} what="Legal holds" onRetry={refetch} />}
      {holds && holds.length > 0 && <HoldList holds={holds} />}
      <form onSubmit={submit}>
        <label className="field">
          Reason
          <textarea
            className="input"
            rows={2}
            required
            maxLength={LONGEST_REASON}
            placeholder="e.g. a case number"
            value={reason}
            onChange={({ target }) => setReason(target.value)}
          />
        </label>
        <ErrorNotice error={place.error} />
        <button type="submit" className="button primary" aria-disabled={!isReady}>
          Place hold
        </button>
      </form>
    </div>
  );
}
