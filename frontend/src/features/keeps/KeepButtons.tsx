import { CircleAlert, Pin, Scale } from "lucide-react";
import { lazy, Suspense } from "react";
import { setPinned } from "../../api/keeps";
import { may } from "../../api/roles";
import type { Conversation } from "../../api/types";
import { Loading } from "../../ui/Placeholder";
import { Popover } from "../../ui/Popover";
import { useProject } from "../shell/useProject";
import { KeepBadges } from "./KeepBadges";
import styles from "./KeepButtons.module.css";
import { useKeepChange } from "./useKeepChange";

const HoldMenu = lazy(async () => ({ default: (await import("./HoldMenu")).HoldMenu }));

/** Whoever may not change one still sees it. */
export function KeepButtons({ conversation }: { conversation: Conversation }) {
  const { project } = useProject();
  const { id, is_pinned, is_held } = conversation;
  const [mayPin, mayHold] = [may("annotate", project), may("manage_project", project)];
  const holdName = is_held ? "Under legal hold" : "Legal hold";
  return (
    <div className={styles.keeps}>
      <KeepBadges isPinned={is_pinned && !mayPin} isHeld={is_held && !mayHold} />
      {mayPin && <PinButton conversation={conversation} />}
      {mayHold && (
        <Popover
          label="Legal holds"
          triggerClass={`button square ${is_held ? styles.on : ""}`}
          trigger={
            <Scale role="img" aria-label={holdName}>
              <title>{holdName}</title>
            </Scale>
          }
        >
          {() => (
            <Suspense fallback={<Loading />}>
              <HoldMenu conversationId={id} />
            </Suspense>
          )}
        </Popover>
      )}
    </div>
  );
}

function PinButton({ conversation: { id, is_pinned } }: { conversation: Conversation }) {
  const { mutate, isPending, error } = useKeepChange(id, () => setPinned(id, !is_pinned));
  return (
    <>
      {error && (
        <span className="badge" data-tone="danger" role="alert" title={error.message}>
          <CircleAlert /> Not saved
        </span>
      )}
      <button
        type="button"
        className={`button square ${is_pinned ? styles.on : ""}`}
        aria-label="Pin"
        aria-pressed={is_pinned}
        title={is_pinned ? "Pinned: kept past retention. Click to unpin" : "Pin, to keep it past retention"}
        onClick={() => isPending || mutate()}
      >
        <Pin fill={is_pinned ? "currentColor" : "none"} />
      </button>
    </>
  );
}
