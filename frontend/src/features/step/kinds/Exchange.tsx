import type { EventDetail } from "../../../api/types";
import { InputMessages, OutputMessages } from "../messages/MessageSections";
import { Pair, ValueSection } from "../Section";

export const NOT_RECORDED = "Not recorded.";

/** Input and output: as messages where they are that, and otherwise as they are. */
export function Exchange({ detail }: { detail: EventDetail }) {
  const { input, output, input_messages, output_messages } = detail;
  const ifAbsent =
    detail.kind === "llm.call" && detail.status === "ok"
      ? "Not recorded. Many instrumentations leave messages out until their content capture is turned on."
      : NOT_RECORDED;
  return (
    <Pair>
      {input_messages?.length ? (
        <InputMessages messages={input_messages} />
      ) : (
        <ValueSection title="Input" value={input} ifAbsent={ifAbsent} />
      )}
      {output_messages?.length ? (
        // An error is shown above the input, and matters more.
        <OutputMessages messages={output_messages} startsInView={detail.status === "ok"} />
      ) : (
        <ValueSection title="Output" value={output} ifAbsent={NOT_RECORDED} tall />
      )}
    </Pair>
  );
}
