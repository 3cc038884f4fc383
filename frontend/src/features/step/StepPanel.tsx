import { useQuery } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { eventQuery } from "../../api/conversations";
import { may } from "../../api/roles";
import type { Event } from "../../api/types";
import { CrashBoundary } from "../../ui/CrashBoundary";
import { formatCount } from "../../ui/format";
import { Loading, Placeholder } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { Tabs } from "../../ui/Tabs";
import { StepAnnotations } from "../annotations/StepAnnotations";
import { useAnnotationCount } from "../annotations/useAnnotationCount";
import { ContextTab } from "../context/ContextTab";
import { useProject } from "../shell/useProject";
import { Attributes } from "./Attributes";
import { WhyNoMessages } from "./kinds/Exchange";
import { Overview } from "./Overview";
import { RawJson } from "./RawJson";
import { StepHeader } from "./StepHeader";
import styles from "./StepPanel.module.css";
import { Surroundings, useSurroundings } from "./surroundings";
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
  const surroundings = useSurroundings(conversationId);
  const hasContext = event.kind === "llm.call";
  const shown = view === "context" && !hasContext ? "overview" : view;
  const target = { conversationId, eventId: event.id };

  function body() {
    if (shown === "context") return <ContextTab event={event} duplicates={duplicates} />;
    return shown === "notes" ? <StepAnnotations {...target} /> : <Payload {...target} view={shown} />;
  }

  return (
    <section className={styles.panel} aria-label="Selected step">
      <StepHeader event={event} duplicates={duplicates} />
      {may("readPayloads", project) ? (
        <Tabs
          label="Views of the step"
          tabs={{ ...VIEWS, context: hasContext && VIEWS.context, notes: <NotesLabel {...target} /> }}
          selected={shown}
          onSelect={onView}
          listClass={styles.tabs}
          panelClass={styles.body}
          panelKey={event.id}
        >
          {children}
          <CrashBoundary>
            <Surroundings value={surroundings}>
              <WhyNoMessages value={whyNoMessages}>{body()}</WhyNoMessages>
            </Surroundings>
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

interface Target {
  conversationId: string;
  eventId: string;
}

function NotesLabel({ conversationId, eventId }: Target) {
  const count = useAnnotationCount(conversationId, eventId);
  return (
    <>
      {VIEWS.notes} {count > 0 && <span className={styles.count}>{formatCount(count)}</span>}
    </>
  );
}

function Payload({ conversationId, eventId, view }: Target & { view: keyof typeof BODIES }) {
  const { data, error, refetch } = useQuery(eventQuery(conversationId, eventId));
  if (!data) return error ? <RequestFailed error={error} what="Step" onRetry={refetch} /> : <Loading />;
  const Body = BODIES[view];
  return <Body detail={data} />;
}
