import { useState } from "react";
import { Link } from "react-router";
import { type Hold, releaseHold } from "../../api/holds";
import { paths } from "../../paths";
import { Ago } from "../../ui/Ago";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { Visible } from "../../ui/payload/Visible";
import { useProject } from "../shell/useProject";
import styles from "./holds.module.css";
import { describeRelease } from "./releaseWords";
import { useKeepChange } from "./useKeepChange";

export function HoldList({ holds, namesConversations = false }: { holds: Hold[]; namesConversations?: boolean }) {
  const { project } = useProject();
  const [releasingId, setReleasingId] = useState<string | null>(null);
  const releasing = holds.find(({ id }) => id === releasingId);
  return (
    <>
      <ul className={styles.holds} aria-label="Holds">
        {holds.map((hold) => (
          <li key={hold.id}>
            <div>
              <p className={styles.reason}>
                <Visible>{hold.reason}</Visible>
              </p>
              <p className="faint">
                {namesConversations && (
                  <>
                    <Link className="link" to={paths.replay(project.id, hold.conversation_id)}>
                      Conversation {hold.conversation_id.slice(0, 8)}
                    </Link>
                    {" · "}
                  </>
                )}
                {hold.author ?? "A former member"} · <Ago time={hold.created_at} />
              </p>
              {hold.is_erasure_waiting && (
                <span className="badge" data-tone="warning">
                  An erasure is waiting
                </span>
              )}
            </div>
            <button type="button" className="button" onClick={() => setReleasingId(hold.id)}>
              Release
            </button>
          </li>
        ))}
      </ul>
      {releasing && <Release hold={releasing} holds={holds} onClose={() => setReleasingId(null)} />}
    </>
  );
}

function Release({ hold, holds, onClose }: { hold: Hold; holds: Hold[]; onClose: () => void }) {
  const release = useKeepChange(hold.conversation_id, () => releaseHold(hold.id));
  return (
    <ConfirmDialog
      title="Release this legal hold?"
      action="Release hold"
      onConfirm={() => release.mutateAsync()}
      onClose={onClose}
    >
      <p>{describeRelease(hold, holds)}</p>
    </ConfirmDialog>
  );
}
