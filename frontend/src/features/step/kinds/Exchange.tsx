import { createContext, use } from "react";
import type { EventDetail } from "../../../api/types";
import { InputMessages, OutputMessages } from "../messages/MessageSections";
import { ExactTextSwitch } from "../messages/MessageText";
import { Pair, ValueSection } from "../Section";
import { StepLink } from "../StepLink";

export const NOT_RECORDED = "Not recorded.";

export const WhyNoMessages = createContext<string | null>(null);

/** Input and output: as messages where they are that, and otherwise as they are. */
export function Exchange({ detail }: { detail: EventDetail }) {
  const { input, output, input_messages, output_messages } = detail;
  const why = use(WhyNoMessages);
  const ifAbsent = why && detail.kind === "llm.call" ? `${NOT_RECORDED} ${why}` : NOT_RECORDED;
  return (
    <Pair>
      {input_messages?.length ? (
        <InputMessages
          messages={input_messages}
          action={detail.kind === "llm.call" && <ToContext eventId={detail.id} />}
        />
      ) : (
        <ValueSection title="Input" value={input} ifAbsent={ifAbsent} />
      )}
      {output_messages?.length ? (
        // An error is shown above the input, and matters more.
        <OutputMessages
          messages={output_messages}
          startsInView={detail.status === "ok"}
          action={!input_messages?.length && <ExactTextSwitch />}
        />
      ) : (
        <ValueSection title="Output" value={output} ifAbsent={NOT_RECORDED} tall />
      )}
    </Pair>
  );
}

function ToContext({ eventId }: { eventId: string }) {
  return (
    <StepLink eventId={eventId} tab="context">
      See sources and changes
    </StepLink>
  );
}
