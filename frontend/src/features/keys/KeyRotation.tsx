import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { isRotating, type KeyState, keyRotationQuery, startKeyRotation } from "../../api/keyRotation";
import { Ago } from "../../ui/Ago";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Topic } from "../../ui/Page";
import { RequestFailed } from "../../ui/RequestFailed";
import styles from "./KeyRotation.module.css";

/** For owners. It has a dialog with a form, so it must not be put within another form. */
export function KeyRotation({ tenantId }: { tenantId: string }) {
  const query = keyRotationQuery(tenantId);
  const { data: state, error, refetch } = useQuery(query);
  const queryClient = useQueryClient();
  const [isAsking, setAsking] = useState(false);
  const isBusy = isRotating(state);

  async function start() {
    queryClient.setQueryData(query.queryKey, await startKeyRotation(tenantId));
  }

  return (
    <Topic title="Encryption key" lead="This tenant's recordings are encrypted under a key of its own.">
      {error && !state && <RequestFailed error={error} what="The key" onRetry={refetch} />}
      {state && (
        <div className={styles.card}>
          <div className={styles.row}>
            <div>
              <strong role="status">
                {isBusy ? "Moving to version" : "Version"} {state.version}
              </strong>
              <Standing state={state} />
            </div>
            <button type="button" className="button" aria-disabled={isBusy} onClick={() => setAsking(!isBusy)}>
              Rotate the key
            </button>
          </div>
          {isBusy && <progress aria-label="Re-encrypting" />}
          {state.unreadable > 0 && (
            <Notice tone="warning">
              {plural(state.unreadable, "damaged value")} could not be re-encrypted, so older versions are kept. The
              server's log says which.
            </Notice>
          )}
        </div>
      )}
      {isAsking && (
        <ConfirmDialog title="Rotate the key?" action="Rotate" onConfirm={start} onClose={() => setAsking(false)}>
          <p>
            What is stored moves to a new key in the background. Recording, replay and search carry on meanwhile, and
            ingest keys and API tokens stay as they are.
          </p>
        </ConfirmDialog>
      )}
    </Topic>
  );
}

function Standing({ state }: { state: KeyState }) {
  const { started_at, completed_at, older_versions, unreadable } = state;
  const done = `${plural(state.reencrypted, "value")} re-encrypted`;
  if (!started_at) return <p>Never rotated.</p>;
  if (!completed_at) return <p>{done} so far. It carries on if you leave this page.</p>;
  return (
    <p>
      Rotated <Ago time={completed_at} />, with {done}. {older_versions === 0 && "Older versions have been destroyed."}
      {older_versions > 0 && unreadable === 0 && `${plural(older_versions, "older version")} will go after a day.`}
    </p>
  );
}
