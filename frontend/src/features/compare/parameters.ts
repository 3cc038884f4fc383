import { parseLossless } from "../../api/losslessJson";
import type { EventDetail } from "../../api/types";
import { type Fields, isFields, without } from "../../ui/payload/json";

// These cover all that the comparison counts as a parameter, in sdk/playhead/_comparison/payloads.py.
const SETTING = /^(gen_ai\.request|llm\.request|ai\.settings)\./;
const TOOL_DEFINITION = /^(gen_ai\.tool\.definitions|llm\.tools\.|ai\.prompt\.tools)/;
const BUNDLES = ["llm.invocation_parameters", "langfuse.observation.model.parameters"];
const SHOWN_ELSEWHERE = ["model", "messages", "contents", "input", "prompt", "prompts", "system", "instructions"];

/** What was asked of the model beside its messages. Null if nothing was recorded. */
export function parametersOf({ input, input_messages, attributes }: EventDetail): Fields | null {
  const isRequest = input_messages?.length && isFields(input) && !("role" in input);
  const bundles = [isRequest && input, ...BUNDLES.map((key) => decoded(attributes[key]))].filter(isFields);
  const single = Object.entries(attributes)
    .filter(([key]) => SETTING.test(key) || TOOL_DEFINITION.test(key))
    .map(([key, value]) => [key.replace(SETTING, ""), decoded(value)]);
  return without(Object.fromEntries([...bundles.flatMap(Object.entries), ...single]), ...SHOWN_ELSEWHERE);
}

function decoded(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(decoded);
  try {
    return typeof value === "string" && /^[[{]/.test(value) ? parseLossless(value) : value;
  } catch {
    return value;
  }
}
