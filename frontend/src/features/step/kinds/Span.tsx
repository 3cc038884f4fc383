import type { EventDetail } from "../../../api/types";
import { Attributes } from "../Attributes";
import { ValueSection } from "../Section";
import { Exchange } from "./Exchange";

/** A step of no particular kind: a snapshot of the agent's state, or any other span. */
export function Span({ detail }: { detail: EventDetail }) {
  const { input, output, input_messages, output_messages, attributes } = detail;
  if (attributes["playhead.snapshot"] === true && input === null) {
    return <ValueSection title="State" value={output} ifAbsent="Empty." tall />;
  }
  // An HTTP request or a database call has only its attributes to show.
  const hasPayload = [input, output, input_messages, output_messages].some((value) => value !== null);
  return hasPayload ? <Exchange detail={detail} /> : <Attributes detail={detail} />;
}
