import { useQuery } from "@tanstack/react-query";
import { Ban, Unplug, X } from "lucide-react";
import { draftQuery, upstreamsQuery } from "../../api/again";
import { hasStatus } from "../../api/errors";
import type { Event } from "../../api/types";
import { Loading, Placeholder } from "../../ui/Placeholder";
import { Visible } from "../../ui/payload/Visible";
import { RequestFailed } from "../../ui/RequestFailed";
import { exactStepName } from "../../ui/stepName";
import { useModal } from "../../ui/useModal";
import { useProject } from "../shell/useProject";
import styles from "./again.module.css";
import { Bench } from "./Bench";
import type { Keys } from "./Destination";

interface Props extends Keys {
  conversationId: string;
  event: Event;
  onClose: () => void;
}

export function AgainDialog({ conversationId, event, onClose, ...keys }: Props) {
  const { project } = useProject();
  const address = { conversation_id: conversationId, event_id: event.id };
  const upstreams = useQuery(upstreamsQuery(project.id));
  const draft = useQuery(draftQuery(address));
  const { dialog, close } = useModal();

  function body() {
    if (upstreams.data?.length === 0) return <NoUpstream />;
    if (upstreams.data && draft.data) {
      return <Bench address={address} event={event} draft={draft.data} upstreams={upstreams.data} {...keys} />;
    }
    const { error, refetch } = upstreams.error ? upstreams : draft;
    if (!error) return <Loading />;
    if (!hasStatus(error, 409)) return <RequestFailed error={error} what="Request" onRetry={refetch} />;
    return (
      <Placeholder Icon={Ban} title="This call cannot be sent again">
        {error.message}
      </Placeholder>
    );
  }

  return (
    <dialog
      ref={dialog}
      className={styles.dialog}
      data-wide={upstreams.data?.length !== 0 && Boolean(draft.data || !draft.error)}
      aria-label="Send again"
      onClose={onClose}
    >
      <header>
        <h2>Send again</h2>
        <span className="one-line faint">
          <Visible>{exactStepName(event)}</Visible>
        </span>
        {draft.data?.is_reconstructed && (
          <span className="badge" data-tone="warning">
            Reconstructed
          </span>
        )}
        <button type="button" className="button quiet square" aria-label="Close" onClick={close}>
          <X />
        </button>
      </header>
      {body()}
    </dialog>
  );
}

function NoUpstream() {
  const example = (
    <code className={styles.setting}>
      PLAYHEAD_GATEWAY_UPSTREAMS="openai=https://api.openai.com/v1,anthropic=https://api.anthropic.com"
    </code>
  );
  return (
    <Placeholder Icon={Unplug} title="No upstream is listed" action={example}>
      Playhead sends calls only to providers that its operator has listed. The operator gives each a name and a base URL
      in this variable, and restarts the server.
    </Placeholder>
  );
}
