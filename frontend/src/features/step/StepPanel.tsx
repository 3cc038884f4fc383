import { useQuery } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { eventQuery } from "../../api/conversations";
import { may } from "../../api/roles";
import type { Event } from "../../api/types";
import { CrashBoundary } from "../../ui/CrashBoundary";
import { Loading, Placeholder } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { Tabs } from "../../ui/Tabs";
import { useProject } from "../shell/useProject";
import { Attributes } from "./Attributes";
import { WhyNoMessages } from "./kinds/Exchange";
import { Overview } from "./Overview";
import { RawJson } from "./RawJson";
import { StepHeader } from "./StepHeader";
import styles from "./StepPanel.module.css";
import { VIEWS, type View } from "./views";

const BODIES = { overview: Overview, attributes: Attributes, json: RawJson };

interface Props {
  conversationId: string;
  event: Event;
  /** The other reports of the same model call, if `event` stands for them. */
  duplicates: Event[];
  /** What the server says of this turn's model calls that lack their messages. */
  whyNoMessages: string | null;
  view: View;
  onView: (view: View) => void;
  /** Notes on the step, shown above its payload. */
  children: ReactNode;
}

export function StepPanel({ conversationId, event, duplicates, whyNoMessages, view, onView, children }: Props) {
  const { project } = useProject();
  return (
    <section className={styles.panel} aria-label="Selected step">
      <StepHeader event={event} duplicates={duplicates} />
      {may("readPayloads", project) ? (
        <Tabs
          label="Views of the step"
          tabs={VIEWS}
          selected={view}
          onSelect={onView}
          listClass={styles.tabs}
          panelClass={styles.body}
          panelKey={event.id}
        >
          {children}
          <CrashBoundary>
            <WhyNoMessages value={whyNoMessages}>
              <Payload conversationId={conversationId} eventId={event.id} view={view} />
            </WhyNoMessages>
          </CrashBoundary>
        </Tabs>
      ) : (
        <div className={styles.withheld}>
          {children}
          <Placeholder Icon={Lock} title="Input and output are not shown to analysts">
            Your role sees timings, tokens and cost. To read what was said, ask an admin for the viewer role.
          </Placeholder>
        </div>
      )}
    </section>
  );
}

function Payload({ conversationId, eventId, view }: { conversationId: string; eventId: string; view: View }) {
  const { data, error, refetch } = useQuery(eventQuery(conversationId, eventId));
  if (!data) return error ? <RequestFailed error={error} what="Step" onRetry={refetch} /> : <Loading />;
  const Body = BODIES[view];
  return <Body detail={data} />;
}
