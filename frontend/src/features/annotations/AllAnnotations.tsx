import { useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { Link, useLocation } from "react-router";
import { eventsQuery } from "../../api/conversations";
import { itemsOf } from "../../api/paging";
import { formatCount } from "../../ui/format";
import { KindIcon } from "../../ui/KindIcon";
import { stepName } from "../../ui/stepName";
import styles from "./annotations.module.css";
import { Notes } from "./Notes";
import { ScoreList } from "./ScoreList";

/** Those of the conversation and of all its steps. `onLeave` is called when a link to a step is followed. */
export function AllAnnotations({ conversationId, onLeave }: { conversationId: string; onLeave: () => void }) {
  const { search, hash, state } = useLocation();
  const steps = useSteps(conversationId);

  function linkTo(eventId: string) {
    const step = steps.get(eventId);
    const address = new URLSearchParams(search);
    address.set("step", eventId);
    address.set("tab", "notes");
    return (
      <Link to={{ search: `?${address}`, hash }} replace state={state} className={styles.place} onClick={onLeave}>
        {step && <KindIcon kind={step.event.kind} />}
        <span className="one-line">
          {step ? `Step ${formatCount(step.number)} · ${stepName(step.event)}` : "Go to its step"}
        </span>
      </Link>
    );
  }

  return (
    <div className={styles.all}>
      <Notes conversationId={conversationId} eventId={null} linkTo={linkTo} />
      <ScoreList conversationId={conversationId} eventId={null} linkTo={linkTo} />
    </div>
  );
}

function useSteps(conversationId: string) {
  const { data } = useInfiniteQuery({ ...eventsQuery(conversationId), enabled: false });
  return useMemo(() => {
    const steps = itemsOf(data?.pages ?? []).filter(({ folded_into }) => folded_into === null);
    return new Map(steps.map((event, index) => [event.id, { event, number: index + 1 }]));
  }, [data]);
}
