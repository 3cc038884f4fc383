import { useQuery } from "@tanstack/react-query";
import { MessageSquareDashed } from "lucide-react";
import { Fragment, use, useMemo, useState } from "react";
import { type ContextWindow, contextQuery, type Source } from "../../api/inspection";
import type { Event } from "../../api/types";
import { Loading, Placeholder } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useStandingError } from "../../ui/useStandingError";
import { PayloadsGone } from "../gaps/PayloadsGone";
import { WhyNoMessages } from "../step/kinds/Exchange";
import { measuresOf } from "../step/measures";
import { Pair } from "../step/Section";
import { Surroundings } from "../step/surroundings";
import { Changes } from "./Changes";
import styles from "./context.module.css";
import { intoMessages } from "./prompt";
import { SentText } from "./SentText";
import { Shares } from "./Shares";

/** What a model call was sent: what is new in it, what it is made of, and then all of it. */
export function ContextTab({ event, duplicates }: { event: Event; duplicates: Event[] }) {
  const { conversationId, stepOf } = use(Surroundings);
  const why = use(WhyNoMessages);
  const { data, error, refetch } = useQuery(contextQuery(conversationId, event.id, stepOf.size));
  const failure = useStandingError(error);
  if (!data) return failure ? <RequestFailed error={failure} what="Context window" onRetry={refetch} /> : <Loading />;
  if (data.sections.length === 0) {
    if (data.payload_loss) return <PayloadsGone loss={data.payload_loss} />;
    return (
      <Placeholder Icon={MessageSquareDashed} title="The prompt was not recorded">
        {why ?? "This model call came without its messages, so there is no text to trace."}
      </Placeholder>
    );
  }
  return <Window context={data} reportedTokens={measuresOf(event, duplicates).tokens?.input_tokens ?? null} />;
}

function Window({ context, reportedTokens }: { context: ContextWindow; reportedTokens: number | null }) {
  const messages = useMemo(() => intoMessages(context.sections), [context]);
  const [only, setOnly] = useState<Source | null>(null);
  // With no earlier call there are no changes to set beside the text.
  const Layout = context.previous_event_id ? Pair : Fragment;
  return (
    <Layout>
      <Changes context={context} messages={messages} />
      <div className={styles.column}>
        <Shares shares={context.shares} reportedTokens={reportedTokens} only={only} onOnly={setOnly} />
        <SentText key={only} context={context} messages={messages} only={only} />
      </div>
    </Layout>
  );
}
