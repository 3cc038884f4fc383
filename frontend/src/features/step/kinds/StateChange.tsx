import { deferred } from "../../../ui/deferred";
import { LinksFailed } from "../LinksFailed";
import { Card, Section } from "../Section";
import { StepLink } from "../StepLink";
import { useLinks } from "../surroundings";

const ValueDiff = deferred(async () => (await import("../../../ui/diff/ValueDiff")).ValueDiff);

/** For a snapshot or a graph's node. Other steps have no state, and then this is nothing. */
export function StateChange({ eventId }: { eventId: string }) {
  const links = useLinks(eventId);
  const state = links.data?.state;
  if (!state || state.before == null) return <LinksFailed links={links} what="Any change of state" />;
  const earlier = state.before_event_id !== eventId && state.before_event_id;
  return (
    <Section
      title="Change of state"
      note={earlier ? "since an earlier step" : "made by this step"}
      action={earlier && <StepLink eventId={earlier} />}
    >
      <Card>
        <ValueDiff before={state.before} after={state.after} />
      </Card>
    </Section>
  );
}
