import { SearchX } from "lucide-react";
import type { Conversation, Turn } from "../../api/types";
import { Loading, Placeholder } from "../../ui/Placeholder";
import { SplitPane } from "../../ui/SplitPane";
import { StepPanel } from "../step/StepPanel";
import { DuplicatesNote } from "./DuplicatesNote";
import { GapNotes } from "./Gaps";
import type { Outline } from "./outline";
import { StepControls } from "./StepControls";
import { StepTree } from "./StepTree";
import { useReplayAddress } from "./useReplayAddress";
import { useStepNavigation } from "./useStepNavigation";
import { ViewTabs } from "./ViewTabs";

const NONE = new Set<never>();

interface Props {
  conversation: Conversation;
  turns: Turn[] | undefined;
  outline: Outline;
  isComplete: boolean;
}

export function ReplayPanes({ conversation, turns, outline, isComplete }: Props) {
  const { eventId, select, view, setView, tab, setTab } = useReplayAddress();
  const navigation = useStepNavigation(outline);

  function panel() {
    const step = navigation.selected;
    if (!step && !isComplete) return <Loading />;
    if (!step) {
      return (
        <Placeholder Icon={SearchX} title="Step not found">
          This conversation does not have the step that the link names. Choose one from the list.
        </Placeholder>
      );
    }
    const event = step.duplicates.find(({ id }) => id === eventId) ?? step.event;
    // The server marks only the first such call of a turn, and there the gap's own note says it.
    const uncaptured = conversation.gaps.find(
      ({ code, event_id }) => code === "content_not_captured" && outline.stepOf.get(event_id ?? "")?.turn === step.turn,
    );
    return (
      <StepPanel
        conversationId={conversation.id}
        event={event}
        duplicates={event === step.event ? step.duplicates : []}
        whyNoMessages={uncaptured && uncaptured.event_id !== event.id ? uncaptured.message : null}
        view={tab}
        onView={setTab}
      >
        <GapNotes gaps={conversation.gaps.filter(({ event_id }) => event_id === event.id)} />
        <DuplicatesNote step={step} shown={event} />
      </StepPanel>
    );
  }

  return (
    <SplitPane
      label="Width of the list of steps"
      first={
        <>
          <StepControls navigation={navigation} total={outline.steps.length} isComplete={isComplete} />
          <ViewTabs
            view={view}
            onView={setView}
            shared={{ conversation, turns, outline, current: navigation.selected, hiddenKinds: NONE, onSelect: select }}
            timeline={<StepTree navigation={navigation} turns={turns} gaps={conversation.gaps} />}
          />
        </>
      }
      second={panel()}
    />
  );
}
